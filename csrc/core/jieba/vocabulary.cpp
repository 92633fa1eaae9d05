#include "core/jieba/vocabulary.hpp"

#include <cmath>
#include <numeric>

#include "core/common/errors.hpp"

namespace pk::jieba {
namespace {

std::u32string codes_of(Text word) {
    return word.read([](auto codes) { return std::u32string(codes.begin(), codes.end()); });
}

Entries entries_of(const std::vector<Text>& words, const std::vector<double>& frequencies) {
    require(words.size() == frequencies.size(), "there must be one frequency a word");
    Entries entries{{}, {frequencies.begin(), frequencies.end()}};
    for (const Text word : words) {
        std::ranges::copy(codes_of(word), std::back_inserter(entries.words.codes));
        entries.words.finish();
    }
    return entries;
}

}  // namespace

Vocabulary::Vocabulary(const std::vector<Text>& words, const std::vector<double>& frequencies)
    : Vocabulary(entries_of(words, frequencies)) {}

Vocabulary::Vocabulary(const Entries& entries) : tables_(build(entries)), dictionary_(tables_) {
    set_total(std::accumulate(entries.frequencies.begin(), entries.frequencies.end(), 0.0));
}

// Words of one frequency share a value, which keeps the table of logs small. Of a word's entries,
// the last holds.
Tables Vocabulary::build(const Entries& entries) {
    constexpr std::uint32_t kSmall = 1024;  // nearly all frequencies are whole and below this
    new_value(0);
    for (std::uint32_t frequency = 0; frequency < kSmall; ++frequency) new_value(frequency);
    KeyMap<std::uint32_t> values;
    return Dictionary::build(entries.words, [&](std::span<const std::uint32_t> places) {
        const double frequency = entries.frequencies[places.back()];
        const auto whole =
            static_cast<std::uint32_t>(larger(smaller<double>(frequency, kSmall), 0.0));
        if (whole < kSmall && whole == frequency) return whole + 1;
        std::uint32_t& value = values[mix(std::bit_cast<std::uint64_t>(frequency))];
        if (value == 0) value = new_value(frequency);
        require(value <= Dictionary::kMaxValue, "there are over a million different frequencies");
        return value;
    });
}

std::uint32_t Vocabulary::new_value(double frequency) {
    require(frequency >= 0 && std::isfinite(frequency), "a frequency must not be negative");
    frequencies_.push_back(frequency);
    logs_.push_back(std::log(frequency));
    return static_cast<std::uint32_t>(logs_.size() - 1);
}

std::optional<double> Vocabulary::frequency(Text word) const {
    const std::u32string codes = codes_of(word);
    const auto edited = edits_.find(codes);
    const auto first = dictionary_.find(codes);
    if (!edited && !first) return {};
    return frequencies_[edited.value_or(0) != 0 ? edited.value_or(0) : first.value_or(0)];
}

void Vocabulary::set_frequency(Text word, double frequency) {
    require(word.size <= Dictionary::kMaxWordLength, "a word may have at most 1,000 characters");
    const std::uint32_t fresh = new_value(frequency);
    std::uint32_t& value = edits_[codes_of(word)];
    if (value == 0) return void(value = fresh);
    frequencies_[value] = frequencies_.back();
    logs_[value] = logs_.back();
    frequencies_.pop_back();
    logs_.pop_back();
}

void Vocabulary::set_total(double total) {
    total_ = total;
    log_total_ = std::log(total);
}

void Vocabulary::forbid(Text word, bool forbidden) {
    forbidden_[codes_of(word)] = forbidden ? 1 : 0;
}

void Vocabulary::match(std::u32string_view codes, Matches& matches) const {
    dictionary_.match(codes, matches);
    edits_.match(codes, matches);
    matches.settle();
}

}  // namespace pk::jieba
