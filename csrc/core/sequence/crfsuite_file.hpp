// CRFsuite's model files, to and from the tables of CrfTables plus "labels" and "label_ends".
//
// Numbers are little-endian and of 32 bits. A header gives the places of five chunks: the weights,
// two dictionaries that number the labels and the features, and two indexes that list each label's
// and each feature's weights. The format has no scores for a sequence's start and end.
#pragma once

#include "core/common/tables.hpp"

namespace pk {

Tables read_crfsuite(std::span<const char> bytes);
Owned<char> write_crfsuite(const Tables& model);

}  // namespace pk
