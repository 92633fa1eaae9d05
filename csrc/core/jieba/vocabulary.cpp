#include "core/jieba/vocabulary.hpp"

#include <cmath>
#include <numeric>

#include "core/common/errors.hpp"

namespace pk::jieba {
namespace {

std::u32string codes_of(Text word) {
    return word.read([](auto codes) { return std::u32string(codes.begin(), codes.end()); });
}

bool is_blank(char32_t code) { return code == ' ' || (code >= '\t' && code <= '\r'); }

}  // namespace

Vocabulary::Vocabulary(Text lines) : Vocabulary(parse(lines)) {}

Vocabulary::Vocabulary(const std::vector<Text>& words, const std::vector<double>& frequencies)
    : Vocabulary(copy(words, frequencies)) {}

Vocabulary::Vocabulary(const Entries& entries) : tables_(build(entries)), dictionary_(tables_) {
    set_total(std::accumulate(entries.frequencies.begin(), entries.frequencies.end(), 0.0));
}

Vocabulary::Entries Vocabulary::parse(Text lines) {
    Entries entries;
    entries.words.codes.reserve(lines.size);
    entries.words.starts.reserve(lines.size / 4);
    entries.frequencies.reserve(lines.size / 4);
    lines.read([&](auto codes) {
        const auto* at = codes.data();
        const auto* end = at + codes.size();
        for (;;) {
            while (at < end && is_blank(*at)) ++at;
            if (at == end) return;
            const auto* word = at;
            for (; at < end && *at != ' ' && *at != '\n'; ++at) entries.words.codes.push_back(*at);
            const auto* digits = at < end && *at == ' ' ? ++at : at;
            double frequency = 0;
            for (; at < end && *at >= '0' && *at <= '9'; ++at)
                frequency = 10 * frequency + (*at - '0');
            if (at == digits || at - digits > 300 || (at < end && !is_blank(*at))) {
                const auto line = std::count(codes.data(), word, '\n') + 1;
                throw std::invalid_argument("line " + std::to_string(line) +
                                            " is not a word, a space and a whole number");
            }
            entries.words.finish();
            entries.frequencies.push_back(frequency);
            while (at < end && *at != '\n') ++at;
        }
    });
    return entries;
}

Vocabulary::Entries Vocabulary::copy(const std::vector<Text>& words,
                                     const std::vector<double>& frequencies) {
    require(words.size() == frequencies.size(), "there must be one frequency a word");
    Entries entries{{}, frequencies};
    for (const Text word : words) {
        std::ranges::copy(codes_of(word), std::back_inserter(entries.words.codes));
        entries.words.finish();
    }
    return entries;
}

// Words of one frequency share a value, which keeps the table of logs small. Of a word's entries,
// the last holds.
Tables Vocabulary::build(const Entries& entries) {
    new_value(0);
    KeyMap<std::uint32_t> values;
    return Dictionary::build(entries.words, [&](std::span<const std::uint32_t> places) {
        const double frequency = entries.frequencies[places.back()];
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

void Vocabulary::forbid(Text word) { forbidden_[codes_of(word)] = 1; }

void Vocabulary::match(std::u32string_view codes, Matches& matches) const {
    dictionary_.match(codes, matches);
    edits_.match(codes, matches);
    matches.settle();
}

}  // namespace pk::jieba
