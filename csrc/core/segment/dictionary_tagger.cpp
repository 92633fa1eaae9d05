#include "core/segment/dictionary_tagger.hpp"

#include <cmath>
#include <numeric>

#include "core/common/errors.hpp"
#include "core/segment/crf_tagger.hpp"
#include "core/segment/route.hpp"

namespace pk {
namespace {

// A word's value is its cost: -log of its probability, as a whole number so that ties are exact.
std::uint32_t cost_of(double probability) {
    return static_cast<std::uint32_t>(
        std::clamp<double>(std::round(-8192 * std::log(probability)), 1, Dictionary::kMaxValue));
}

struct Memory {
    Matches matches;
    Buffer<char32_t> codes;
    Buffer<std::uint32_t> unit_lengths, lengths, back_lengths;
    Buffer<std::uint8_t> cuts, back_cuts;
    Buffer<double> best;
    std::vector<FixedWord> words;
};

// Finds where words end, in characters. A user's word counts as one unit that no word matches.
class WordLattice {
  public:
    WordLattice(const Dictionary& dictionary, Units units, std::span<const FixedWord> fixed,
                Memory& memory)
        : memory_(memory),
          chars_(units.chars),
          size_(static_cast<std::uint32_t>(chars_.size())),
          unit_lengths_(memory.unit_lengths.take(size_ + 1)) {
        const auto codes = memory.codes.take(size_);
        std::ranges::transform(chars_, codes.begin(), &Char::code);
        std::ranges::fill(unit_lengths_, 0);
        for (std::uint32_t start = 0; const std::uint32_t end : units.ends) {
            unit_lengths_[start] = end - start;
            start = end;
        }
        unit_lengths_[size_] = 1;
        for (const auto [first, last] : fixed) {
            const std::uint32_t start = first > 0 ? units.ends[first - 1] : 0;
            const std::uint32_t length = units.ends[last - 1] - start;
            std::fill_n(&codes[start], length, Dictionary::kNoCode);
            std::fill_n(&unit_lengths_[start], length, 0);
            unit_lengths_[start] = length;
        }
        dictionary.match({codes.data(), size_}, memory.matches);
        memory.matches.settle();
    }

    // cuts[i] is 1 if a word ends before character i.
    std::span<const std::uint8_t> cuts(Matching matching, double unknown_cost) const {
        const auto lengths = memory_.lengths.take(size_);
        if (matching == Matching::kUnigram) {
            likeliest(lengths, unknown_cost);
            return follow(lengths);
        }
        const auto back_lengths = memory_.back_lengths.take(size_ + 1);
        longest(lengths, back_lengths);
        if (matching == Matching::kForward) return follow(lengths);
        if (matching == Matching::kBackward) return follow_back(back_lengths);
        return choose(follow(lengths), follow_back(back_lengths));
    }

  private:
    void likeliest(std::span<std::uint32_t> lengths, double unknown_cost) const {
        double* best = memory_.best.take(size_ + Matches::kShort).data();
        const auto weight = [](std::uint32_t cost) PK_KERNEL {
            static constexpr double kIfWord[] = {kNoRoute, 0};
            return kIfWord[cost != 0 ? 1 : 0] - cost;
        };
        find_route(
            memory_.matches, best, lengths.data(), weight,
            [=, units = unit_lengths_.data()](std::size_t i, Leg leg, double after) PK_KERNEL {
                if (units[i] == 0) return Leg{kNoRoute, 0};
                const double alone = (units[i] == 1 ? after : best[i + units[i]]) - unknown_cost;
                return Leg{larger(leg.score, alone), leg.score >= alone ? leg.length : units[i]};
            });
    }

    // The longest word or unit that begins at each place, and that ends there.
    void longest(std::span<std::uint32_t> from, std::span<std::uint32_t> to) const {
        std::ranges::fill(to, 0);
        const auto offer = [&](std::uint32_t start, std::uint32_t length, std::uint32_t value) {
            const std::uint32_t end = smaller(start + length, size_);
            const std::uint32_t fits =
                smaller(value, smaller(unit_lengths_[start], unit_lengths_[end]));
            length *= static_cast<std::uint32_t>(fits != 0);
            from[start] = larger(from[start], length);
            to[end] = larger(to[end], length);
        };
        for (std::uint32_t start = 0; start < size_; ++start) {
            from[start] = 0;
            offer(start, unit_lengths_[start], 1);
            for (std::uint32_t length = 2; length <= Matches::kShort; ++length) {
                offer(start, length, memory_.matches.shorts[start][length - 1]);
            }
        }
        for (const auto [start, length, value] : memory_.matches.longs) offer(start, length, value);
    }

    std::span<std::uint8_t> blank(Buffer<std::uint8_t>& buffer) const {
        const auto cuts = buffer.take(size_ + 1);
        std::ranges::fill(cuts, 0);
        return cuts;
    }

    std::span<std::uint8_t> follow(std::span<const std::uint32_t> lengths) const {
        const auto cuts = blank(memory_.cuts);
        for (std::uint32_t at = 0; at < size_;) cuts[at += lengths[at]] = 1;
        return cuts;
    }

    std::span<std::uint8_t> follow_back(std::span<const std::uint32_t> lengths) const {
        const auto cuts = blank(memory_.back_cuts);
        for (std::uint32_t at = size_; at > 0; at -= lengths[at]) cuts[at] = 1;
        return cuts;
    }

    // In each clause: the fewer words, else the fewer single characters, else backward.
    std::span<std::uint8_t> choose(std::span<std::uint8_t> forward,
                                   std::span<std::uint8_t> backward) const {
        forward[0] = backward[0] = 1;
        int words = 0;  // forward's, less backward's
        int singles = 0;
        for (std::uint32_t first = 0, at = 1; at <= size_; ++at) {
            words += forward[at] - backward[at];
            singles += (forward[at] & forward[at - 1]) - (backward[at] & backward[at - 1]);
            const Kind kind = chars_[at - 1].kind();
            const bool pauses = kind == Kind::kPunctuation || kind == Kind::kSpace || at == size_;
            if (!pauses || (forward[at] & backward[at]) == 0) continue;
            if ((words != 0 ? words : singles) < 0)
                std::copy(&forward[first], &forward[at], &backward[first]);
            first = at;
            words = singles = 0;
        }
        return backward;
    }

    Memory& memory_;
    std::span<const Char> chars_;
    std::uint32_t size_;
    std::span<std::uint32_t> unit_lengths_;  // where each unit begins, and 0 inside one
};

class DictionaryTagger final : public Tagger {
  public:
    explicit DictionaryTagger(const Tables& tables)
        : dictionary_(tables),
          matching_(table<Matching>(tables, "matching", 1)[0]),
          unknown_cost_(table<std::uint32_t>(tables, "unknown_cost", 1)[0]),
          guesser_(tables.contains("transitions") ? crf_tagger(tables) : nullptr) {
        require_intact(matching_ <= Matching::kBidirectional, "matching");
    }

    void tag(Units units, std::span<const FixedWord> fixed,
             std::span<std::uint8_t> is_last) const override {
        const Scratch<Memory> memory;
        const auto cuts =
            WordLattice(dictionary_, units, fixed, *memory).cuts(matching_, unknown_cost_);
        for (std::size_t i = 0; i < is_last.size(); ++i) is_last[i] = cuts[units.ends[i]];
        if (!guesser_) return;

        memory->words.clear();
        for (std::size_t first = 0, last = 1; last <= is_last.size(); ++last) {
            if (is_last[last - 1] == 0) continue;
            const bool is_users = !fixed.empty() && fixed.front().first == first;
            if (is_users) fixed = fixed.subspan(1);
            if (is_users || last > first + 1) memory->words.push_back({first, last});
            first = last;
        }
        guesser_->tag(units, memory->words, is_last);
    }

    bool knows(std::span<const Char> word) const override {
        std::size_t longest = 0;
        dictionary_.match_prefixes(word,
                                   [&](std::size_t length, std::uint32_t) { longest = length; });
        return longest == word.size();
    }

    double confidence(std::span<const Symbol> symbols, FixedWord word) const override {
        return guesser_ ? guesser_->confidence(symbols, word) : 1;
    }

  private:
    Dictionary dictionary_;
    Matching matching_;
    double unknown_cost_;
    std::shared_ptr<const Tagger> guesser_;
};

}  // namespace

Tables build_word_costs(const CharacterTable& characters, const std::vector<Text>& words,
                        std::span<const double> frequencies) {
    require(frequencies.size() == words.size(), "there must be one frequency a word");
    WordList folded;
    folded.add(characters, words);
    const double total = std::accumulate(frequencies.begin(), frequencies.end(), 0.0);
    require(!words.empty() && std::ranges::min(frequencies) > 0 && std::isfinite(total),
            "the frequencies must be positive, and their sum finite");

    Tables tables = Dictionary::build(folded, [&](std::span<const std::uint32_t> places) {
        double count = 0;
        for (const std::uint32_t place : places) count += frequencies[place];
        return cost_of(count / total);
    });
    // An unknown unit is half as likely as a word seen once, or as the rarest if that is rarer.
    const double rarest = std::min(std::ranges::min(frequencies), 1.0);
    tables["unknown_cost"] = to_array(std::vector{cost_of(rarest / total / 2)});
    return tables;
}

std::shared_ptr<const Tagger> dictionary_tagger(const Tables& tables) {
    return std::make_shared<DictionaryTagger>(tables);
}

}  // namespace pk
