#include "core/segment/user_words.hpp"

namespace pk {
namespace {

// The tagger is sure of a word that it thinks twice as likely as not. Set by judgement.
constexpr double kSure = 2.0 / 3;
constexpr std::size_t kContext = 4;  // units on each side, from which to judge that
// No known word is longer, so the search for a token's ends stops here.
constexpr std::size_t kLongestToken = 32;

// How a tagger cuts a text by itself.
class OwnCut {
  public:
    OwnCut(const Tagger& tagger, Units units, std::span<const std::uint8_t> is_last)
        : tagger_(tagger), units_(units), is_last_(is_last) {}

    bool is_boundary(std::size_t place) const { return place == 0 || is_last_[place - 1] != 0; }

    bool is_harmed_by(FixedWord word) const {
        const auto inside = is_last_.subspan(word.first, word.last - word.first - 1);
        const bool straddles = std::ranges::any_of(inside, [](auto last) { return last != 0; });
        return straddles && (is_in_sure_word(word.first) || is_in_sure_word(word.last));
    }

  private:
    // Widens a run of units to whole tokens.
    FixedWord widened(std::size_t first, std::size_t last) const {
        for (std::size_t n = 0; n < kLongestToken && !is_boundary(first); ++n) --first;
        for (std::size_t n = 0; n < kLongestToken && !is_boundary(last); ++n) ++last;
        return {first, last};
    }

    bool is_in_sure_word(std::size_t place) const {
        if (is_boundary(place)) return false;
        const auto [first, last] = widened(place, place);
        const std::size_t start = first > 0 ? units_.ends[first - 1] : 0;
        if (!tagger_.knows(units_.chars.subspan(start, units_.ends[last - 1] - start))) {
            return false;
        }
        const FixedWord around =
            widened(first - std::min(first, kContext), std::min(last + kContext, is_last_.size()));
        const auto symbols = units_.symbols.subspan(around.first, around.last - around.first);
        return tagger_.confidence(symbols, {first - around.first, last - around.first}) >= kSure;
    }

    const Tagger& tagger_;
    Units units_;
    std::span<const std::uint8_t> is_last_;
};

template <class Accept>
void choose(UserWords::Memory& memory, Accept accept) {
    memory.kept.clear();
    std::size_t free = 0;
    for (const UserWords::Match match : memory.matches) {
        if (match.word.first < free || !accept(match)) continue;
        memory.kept.push_back(match.word);
        free = match.word.last;
    }
}

}  // namespace

Tables UserWords::build(const UserWords* present, const WordList& more, bool force) {
    WordList all = present != nullptr ? present->dictionary_.words() : WordList();
    const std::size_t n_present = all.size();
    for (std::size_t i = 0; i < more.size(); ++i) {
        all.codes.insert(all.codes.end(), more[i].begin(), more[i].end());
        all.finish();
    }
    return Dictionary::build(all, [&](std::span<const std::uint32_t> places) {
        if (places.back() >= n_present) return force ? kForced : kYielding;
        return present->dictionary_.find(all[places.back()]).value_or(kForced);
    });
}

bool UserWords::contains(std::span<const Char> word) const {
    std::size_t longest = 0;
    dictionary_.match_prefixes(word, [&](std::size_t length, std::uint32_t) { longest = length; });
    return longest == word.size();
}

// Those that split no unit.
void UserWords::match(Units units, std::vector<Match>& matches) const {
    matches.clear();
    for (std::size_t first = 0; first < units.ends.size(); ++first) {
        const std::size_t start = first > 0 ? units.ends[first - 1] : 0;
        const std::size_t n_before = matches.size();
        std::size_t unit = first;
        const auto found = [&](std::size_t length, std::uint32_t value) {
            while (units.ends[unit] < start + length) ++unit;
            if (units.ends[unit] == start + length) {
                matches.push_back({{first, unit + 1}, value != kYielding});
            }
        };
        dictionary_.match_prefixes(units.chars.subspan(start), found);
        std::reverse(matches.begin() + static_cast<std::ptrdiff_t>(n_before), matches.end());
    }
}

void UserWords::tag(const Tagger& tagger, Units units, Memory& memory,
                    std::span<std::uint8_t> is_last) const {
    match(units, memory.matches);
    if (std::ranges::all_of(memory.matches, &Match::forced)) {
        choose(memory, [](Match) { return true; });
        tagger.tag(units, memory.kept, is_last);
        return;
    }

    tagger.tag(units, {}, is_last);
    const OwnCut own(tagger, units, is_last);
    choose(memory, [&](Match match) { return match.forced || !own.is_harmed_by(match.word); });
    const auto joins_whole_tokens = [&](FixedWord word) {
        return own.is_boundary(word.first) && own.is_boundary(word.last);
    };
    if (!std::ranges::all_of(memory.kept, joins_whole_tokens)) {
        tagger.tag(units, memory.kept, is_last);
        return;
    }
    for (const auto [first, last] : memory.kept) std::fill(&is_last[first], &is_last[last - 1], 0);
}

}  // namespace pk
