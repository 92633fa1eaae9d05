// The large tables of jieba's HMMs, from its files in pickle's text protocol.
//
// Reading the opcodes here is worth its oddness: `pickle` would make 400,000 strings, floats and
// tuples only to have them copied, which takes longer than all the rest of the start-up.
#pragma once

#include "core/common/tables.hpp"

namespace pk::jieba {

// WordHmm's "emissions", from {position: {character: score}}.
Owned<double> read_emissions(std::span<const char> bytes, double unseen);

// TagHmm's "emissions", "allowed" and "rows", from {(position, tag): {character: score}} and
// {character: ((position, tag), ...)}.
Tables read_tag_hmm(std::span<const char> emissions, std::span<const char> states,
                    const std::vector<std::string>& tags, double unseen);

}  // namespace pk::jieba
