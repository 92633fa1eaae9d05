// The averaged structured perceptron (Collins 2002).
#pragma once

#include "core/sequence/crf_parameters.hpp"

namespace pk {

// An iteration's objective is the sum, over the sequences, of the share of steps tagged wrongly.
AlignedVector<float> train_perceptron(const CrfParameters& layout, const Progress& progress);

}  // namespace pk
