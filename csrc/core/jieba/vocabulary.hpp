// A jieba tokenizer's words and their frequencies: a shared dictionary, and its own edits.
#pragma once

#include <memory>

#include "core/jieba/files.hpp"
#include "core/text/edits.hpp"

namespace pk::jieba {

class Vocabulary {
  public:
    explicit Vocabulary(const Entries& entries);
    Vocabulary(const std::vector<Text>& words, const std::vector<double>& frequencies);

    // 0 for what only begins a word, or is deleted.
    std::optional<double> frequency(Text word) const;
    void set_frequency(Text word, double frequency);

    // The sum that frequencies are shares of. It is the caller's to keep up with the edits.
    double total() const { return total_; }
    void set_total(double total);

    // Whether the HMM must split this word if it finds it.
    void forbid(Text word, bool forbidden);
    bool forbids(std::u32string_view word) const {
        return !forbidden_.empty() && forbidden_.find(word).value_or(0) != 0;
    }

    // Those that it began with.
    WordList first_words() const { return dictionary_.words(); }

    void match(std::u32string_view codes, Matches& matches) const;

    // Each value's log frequency, which is -inf if the value is no word's.
    const double* logs() const { return logs_.data(); }
    double log_total() const { return log_total_; }

  private:
    Tables build(const Entries& entries);
    std::uint32_t new_value(double frequency);

    std::vector<double> frequencies_, logs_;  // by value
    Tables tables_;
    Dictionary dictionary_;
    Edits edits_, forbidden_;
    double total_ = 0, log_total_ = 0;
};

}  // namespace pk::jieba
