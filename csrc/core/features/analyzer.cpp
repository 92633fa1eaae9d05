#include "core/features/analyzer.hpp"

#include <bit>
#include <map>

#include "core/common/chunks.hpp"
#include "core/text/keys.hpp"

namespace pk {
namespace {

constexpr std::uint64_t kGramKey = 0xE7037ED1A0B428DB;
constexpr std::uint64_t kFlagKeys[] = {0, kGramKey, kNegatedKey, kGramKey ^ kNegatedKey};

// A character's state is 0, kNegated, or this: no n-gram may hold it.
constexpr std::uint8_t kHidden = 4;

Occurrence occurrence(std::uint64_t key, std::uint32_t start, std::uint32_t length,
                      std::uint32_t flags) {
    return {key ^ kFlagKeys[flags], start, length << 2 | flags};
}

// 不好 and 没用 are read as 不 好 and 没 用.
bool is_negating_prefix(Char c) { return c.code() == U'不' || c.code() == U'没'; }

// The ends of the given words, as far as they lie in the passage.
TokenEnds ends_within(const Passage& passage, TokenEnds ends, std::vector<std::uint32_t>& clipped) {
    const auto size = static_cast<std::uint32_t>(passage.text.size);
    if (size == ends.back()) return ends;
    clipped.clear();
    auto end = std::ranges::upper_bound(ends, passage.offset);
    for (; *end - passage.offset < size; ++end) clipped.push_back(*end - passage.offset);
    clipped.push_back(size);
    return clipped;
}

}  // namespace

CutText cut_passage(const Segmenter& segmenter, const Document& document, const Passage& passage,
                    AnalysisMemory& memory) {
    const auto chars = segmenter.characters().fold(passage.text, memory.cut.chars);
    if (document.ends.empty()) return {chars, segmenter.cut(chars, memory.cut), {}};
    return {chars, ends_within(passage, document.ends, memory.given_ends), {}};
}

Bag count_terms(Analysis& analysis, AnalysisMemory& memory) {
    std::span<Occurrence>& occurrences = analysis.occurrences;
    if (analysis.passage.offset > 0 || analysis.passage.text.size > Passage::kStretch) {
        const auto others = std::ranges::remove_if(
            occurrences, [&](const Occurrence& each) { return !analysis.owns(each.start); });
        occurrences = occurrences.first(occurrences.size() - others.size());
    }
    // Terms are numbered from 1. Vacant slots name term 0, which takes the key being sought, so
    // one comparison ends the probing for a term old or new.
    const std::size_t size = occurrences.size();
    const int bits = std::bit_width(size * (size < 2048 ? 6 : 3) + 1);
    const auto slots = memory.slots.take(std::size_t{1} << bits);
    const auto keys = memory.keys.take(size + 1);
    const auto counts = memory.counts.take(size + 1);
    const auto samples = memory.samples.take(size + 1);
    std::ranges::fill(slots, 0);
    std::ranges::fill(counts, 0);

    std::uint32_t terms = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const std::uint64_t key = keys[0] = occurrences[i].key;
        std::size_t slot = key >> (64 - bits);
        while (keys[slots[slot]] != key) slot = (slot + 1) & (slots.size() - 1);
        const auto is_new = static_cast<std::uint32_t>(slots[slot] == 0);
        terms += is_new;
        const std::uint32_t term = slots[slot] |= terms & -is_new;
        keys[term] = key;
        samples[term] = static_cast<std::uint32_t>(i);
        ++counts[term];
    }
    return {keys.subspan(1, terms), counts.subspan(1, terms), samples.subspan(1, terms)};
}

Tables Analyzer::build_roles(const Segmenter& segmenter, const std::vector<Text>& words,
                             const std::vector<std::uint8_t>& roles) {
    std::map<std::uint64_t, RoleEntry> entries;
    const auto entry_for = [&](std::span<const Char> word) -> RoleEntry& {
        const std::uint64_t key = key_of(word.data(), word.size());
        entries[key].key = key;
        return entries[key];
    };
    Buffer<Char> buffer;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const auto chars = segmenter.characters().fold(words[i], buffer);
        const auto role = static_cast<Role>(roles.at(i));
        entry_for(chars).role = role;
        if (role != Role::kStopWord || chars.size() > Dictionary::kMaxWordLength) continue;
        for (std::size_t length = 1; length < chars.size(); ++length) {
            entry_for(chars.first(length)).opens_stop_word = 1;
        }
    }
    Tables tables;
    PerfectHash::build(tables, "roles", entries);
    return tables;
}

Analyzer::Analyzer(const Segmenter& segmenter, TermSettings settings, const Tables& roles)
    : segmenter_(segmenter), settings_(settings), roles_(roles, "roles") {
    require_intact(settings.min_gram <= settings.max_gram && settings.max_gram <= kMaxGram &&
                       (settings.min_gram > 0 || settings.max_gram == 0),
                   "settings");
}

Analysis Analyzer::analyze(const Document& document, std::size_t passage,
                           AnalysisMemory& memory) const {
    const Passage part = Passage::of(document.text, passage);
    CutText cut = cut_passage(segmenter_, document, part, memory);
    if (settings_.redact) cut = memory.redactor.redact(cut);

    const auto chars = cut.chars;
    const TokenEnds words = cut.word_ends;
    const std::size_t grams =
        settings_.max_gram == 0 ? 0 : settings_.max_gram - settings_.min_gram + 1;
    Occurrence* first = memory.occurrences.take(words.size() + grams * chars.size() + 1).data();
    std::uint8_t* states = memory.states.take(chars.size() + 8).data();
    Occurrence* last = add_words(chars.data(), words, states, first);
    if (!settings_.words) last = first;
    if (grams > 0) last = add_grams(chars, states, last);
    return {part, cut, {first, last}};
}

// The end of the longest stop word that is the word at `start` and some of those after it, or 0.
std::uint32_t Analyzer::stop_phrase_end(const Char* chars, std::uint32_t start,
                                        TokenEnds later) const {
    std::uint32_t found = 0;
    for (const std::uint32_t end : later) {
        if (end - start > Dictionary::kMaxWordLength) break;
        const RoleEntry entry = entry_of(key_of(chars + start, end - start));
        if (entry.role == Role::kStopWord) found = end;
        if (entry.opens_stop_word == 0) break;
    }
    return found;
}

// A negator is no term. It negates the words up to the next content word of its clause, unless
// a second negator comes first and cancels it.
Occurrence* Analyzer::add_words(const Char* chars, TokenEnds words, std::uint8_t* states,
                                Occurrence* out) const {
    bool negating = false;
    std::uint32_t emphasis = 0;  // how many of the latest terms would only stress a negator
    std::uint32_t phrase_end = 0;
    std::uint32_t start = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::uint32_t end = words[i];
        std::uint64_t key = key_of(chars + start, end - start);
        const RoleEntry entry = entry_of(key);
        if (entry.opens_stop_word != 0) [[unlikely]] {
            phrase_end = std::max(phrase_end, stop_phrase_end(chars, start, words.subspan(i + 1)));
        }
        Role role = entry.role;
        const bool prefixed = settings_.negation && is_negating_prefix(chars[start]) &&
                              role == Role::kPlain && end - start > 1;
        if (role == Role::kNegator || prefixed) [[unlikely]] {
            negating = !negating;
            out -= emphasis;
            std::fill(states + (emphasis > 0 ? out->start : start), states + end, kHidden);
            emphasis = 0;
            start = prefixed ? start + 1 : end;
            if (!prefixed) continue;
            key = key_of(chars + start, end - start);
            role = entry_of(key).role;
        }

        const Kind kind = chars[start].kind();
        const bool skipped = role == Role::kStopWord || kind == Kind::kSpace;
        const bool hidden = skipped || end <= phrase_end;
        std::uint8_t flags = 0;
        if (negating) [[unlikely]] {
            const bool ends_clause = role == Role::kScopeEnd || kind == Kind::kPunctuation;
            flags = ends_clause ? 0 : kNegated;
            negating = !ends_clause && (skipped || role != Role::kPlain);
        }
        emphasis = role == Role::kEmphasis && !hidden ? emphasis + 1 : 0;

        *out = occurrence(key, start, end - start, flags);
        out += hidden ? 0 : 1;
        do {
            std::fill_n(states + start, 8, hidden ? kHidden : flags);
        } while ((start += 8) < end);
        start = end;
    }
    return out;
}

// An n-gram is negated if its first character is.
Occurrence* Analyzer::add_grams(std::span<const Char> chars, const std::uint8_t* states,
                                Occurrence* out) const {
    const auto add = [&](auto length) {
        for (std::uint32_t start = 0; start + length <= chars.size(); ++start) {
            std::uint8_t any = 0;
            for (std::uint32_t i = 0; i < length; ++i) any |= states[start + i];
            *out = occurrence(key_of(&chars[start], length), start, length,
                              kGram | (states[start] & kNegated));
            out += (any & kHidden) == 0 ? 1 : 0;
        }
    };
    for (std::uint32_t length = settings_.min_gram; length <= settings_.max_gram; ++length) {
        if (length == 1) {
            add(std::integral_constant<std::uint32_t, 1>{});
        } else if (length == 2) {
            add(std::integral_constant<std::uint32_t, 2>{});
        } else {
            add(length);
        }
    }
    return out;
}

std::vector<std::size_t> document_chunks(std::span<const Document> documents) {
    return chunk_bounds(documents.size(), [&](std::size_t i) { return documents[i].text.size; });
}

}  // namespace pk
