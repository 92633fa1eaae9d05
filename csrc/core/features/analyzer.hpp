// Text to terms: words and character n-grams, each known by a 64-bit key. No string is made.
#pragma once

#include "core/common/perfect_hash.hpp"
#include "core/segment/segmenter.hpp"

namespace pk {

struct Document {
    Text text;
    std::vector<std::uint32_t> ends;  // of its words, if it is already cut
};

// Model files hold these numbers.
enum TermFlag : std::uint8_t { kGram = 1, kNegated = 2 };
enum class Role : std::uint8_t { kPlain, kStopWord, kNegator, kEmphasis, kScopeEnd, kTransparent };

// A negated term's key is the plain term's, XORed with this.
inline constexpr std::uint64_t kNegatedKey = 0xA0761D6478BD642F;

struct Occurrence {
    std::uint64_t key;
    std::uint32_t start;
    std::uint32_t extent;  // length << 2 | flags

    std::uint32_t length() const { return extent >> 2; }
    std::uint8_t flags() const { return extent & 3; }
};

// A document's distinct terms, in order of first occurrence.
struct Bag {
    std::span<const std::uint64_t> keys;
    std::span<const std::uint32_t> counts;
    std::span<const std::uint32_t> samples;  // for each, one of its occurrences
};

struct Analysis {
    std::span<const Char> chars;
    TokenEnds words;
    std::span<const Occurrence> occurrences;
    Bag bag;
};

struct AnalysisMemory {
    CutMemory cut;
    Buffer<std::uint8_t> states;
    Buffer<Occurrence> occurrences;
    Buffer<std::uint64_t> keys;
    Buffer<std::uint32_t> counts, samples, slots;
};

struct TermSettings {
    bool words;
    std::uint32_t min_gram, max_gram;  // 0 for none
    bool negation;
};

class Analyzer {
  public:
    static constexpr std::uint32_t kMaxGram = 8;

    // The tables that give words their roles. A later role for the same word replaces an earlier.
    static Tables build_roles(const Segmenter& segmenter, const std::vector<Text>& words,
                              const std::vector<std::uint8_t>& roles);

    Analyzer(const Segmenter& segmenter, TermSettings settings, const Tables& roles);

    // The result lives in `memory`.
    Analysis analyze(const Document& document, AnalysisMemory& memory) const;

  private:
    struct RoleEntry {
        std::uint64_t key;
        std::uint64_t role;
    };

    Role role_of(std::uint64_t key) const {
        const RoleEntry& entry = *roles_.probe(key);
        return static_cast<Role>(entry.key == key ? entry.role : 0);
    }

    Occurrence* add_words(const Char* chars, TokenEnds words, std::uint8_t* states,
                          Occurrence* out) const;
    Occurrence* add_grams(std::span<const Char> chars, const std::uint8_t* states,
                          Occurrence* out) const;

    const Segmenter& segmenter_;
    TermSettings settings_;
    StaticMap<RoleEntry> roles_;
};

// Divides documents among tasks; see chunk_bounds.
std::vector<std::size_t> document_chunks(std::span<const Document> documents);

}  // namespace pk
