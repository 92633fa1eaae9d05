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

Bag count_terms(std::span<const Occurrence> occurrences, AnalysisMemory& memory) {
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

}  // namespace

Tables Analyzer::build_roles(const Segmenter& segmenter, const std::vector<Text>& words,
                             const std::vector<std::uint8_t>& roles) {
    std::map<std::uint64_t, RoleEntry> entries;
    Buffer<Char> buffer;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const auto chars = segmenter.characters().fold(words[i], buffer);
        const std::uint64_t key = key_of(chars.data(), chars.size());
        entries[key] = {key, roles.at(i)};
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

Analysis Analyzer::analyze(const Document& document, AnalysisMemory& memory) const {
    const auto chars = segmenter_.characters().fold(document.text, memory.cut.chars);
    const TokenEnds words =
        document.ends.empty() ? segmenter_.cut(chars, memory.cut) : document.ends;

    const std::size_t grams =
        settings_.max_gram == 0 ? 0 : settings_.max_gram - settings_.min_gram + 1;
    Occurrence* first = memory.occurrences.take(words.size() + grams * chars.size() + 1).data();
    std::uint8_t* states = memory.states.take(chars.size() + 8).data();
    Occurrence* last = add_words(chars.data(), words, states, first);
    if (!settings_.words) last = first;
    if (grams > 0) last = add_grams(chars, states, last);
    return {chars, words, {first, last}, count_terms({first, last}, memory)};
}

// A negator is no term. It negates the words up to the next content word of its clause, unless
// a second negator comes first and cancels it.
Occurrence* Analyzer::add_words(const Char* chars, TokenEnds words, std::uint8_t* states,
                                Occurrence* out) const {
    bool negating = false;
    std::uint32_t emphasis = 0;  // how many of the latest terms would only stress a negator
    std::uint32_t start = 0;
    for (const std::uint32_t end : words) {
        std::uint64_t key = key_of(chars + start, end - start);
        Role role = role_of(key);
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
            role = role_of(key);
        }

        const Kind kind = chars[start].kind();
        const bool hidden = role == Role::kStopWord || kind == Kind::kSpace;
        std::uint8_t flags = 0;
        if (negating) [[unlikely]] {
            const bool ends_clause = role == Role::kScopeEnd || kind == Kind::kPunctuation;
            flags = ends_clause ? 0 : kNegated;
            negating = !ends_clause && (hidden || role != Role::kPlain);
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
