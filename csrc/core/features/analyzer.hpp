// Text to terms: words and character n-grams, each known by a 64-bit key. No string is made.
#pragma once

#include "core/common/perfect_hash.hpp"
#include "core/segment/segmenter.hpp"
#include "core/text/details.hpp"
#include "core/text/passages.hpp"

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
    Span span() const { return {start, start + length()}; }
    std::uint8_t flags() const { return extent & 3; }
};

// A passage's distinct terms, in order of first occurrence.
struct Bag {
    std::span<const std::uint64_t> keys;
    std::span<const std::uint32_t> counts;
    std::span<const std::uint32_t> samples;  // for each, one of its occurrences
};

struct Analysis {
    Passage passage;
    CutText cut;
    std::span<Occurrence> occurrences;  // at places in `cut`

    bool owns(std::uint32_t place) const { return passage.owns(cut.origin(place)); }
};

struct AnalysisMemory {
    CutMemory cut;
    std::vector<std::uint32_t> given_ends;
    Redactor redactor;
    Buffer<std::uint8_t> states;
    Buffer<Occurrence> occurrences;
    Buffer<std::uint64_t> keys;
    Buffer<std::uint32_t> counts, samples, slots;
};

struct TermSettings {
    bool words;
    std::uint32_t min_gram, max_gram;  // 0 for none
    bool negation;
    bool redact;  // whether a personal detail is one term for its kind
};

class Analyzer {
  public:
    static constexpr std::uint32_t kMaxGram = 8;

    // The tables that give words their roles. A later role for the same word replaces an earlier.
    static Tables build_roles(const Segmenter& segmenter, const std::vector<Text>& words,
                              const std::vector<std::uint8_t>& roles);

    Analyzer(const Segmenter& segmenter, TermSettings settings, const Tables& roles);

    // Of one of the document's passages. The result lives in `memory`.
    Analysis analyze(const Document& document, std::size_t passage, AnalysisMemory& memory) const;

  private:
    // Model files hold these.
    struct RoleEntry {
        std::uint64_t key;
        Role role;
        std::uint8_t opens_stop_word;  // 1 if a longer stop word begins like this
        std::uint8_t unused[6];
    };

    RoleEntry entry_of(std::uint64_t key) const {
        const RoleEntry& entry = *roles_.probe(key);
        return entry.key == key ? entry : RoleEntry{};
    }

    std::uint32_t stop_phrase_end(const Char* chars, std::uint32_t start, TokenEnds later) const;
    Occurrence* add_words(const Char* chars, TokenEnds words, std::uint8_t* states,
                          Occurrence* out) const;
    Occurrence* add_grams(std::span<const Char> chars, const std::uint8_t* states,
                          Occurrence* out) const;

    const Segmenter& segmenter_;
    TermSettings settings_;
    StaticMap<RoleEntry> roles_;
};

// A passage of the document, folded, with the words that it was given or that the segmenter finds.
CutText cut_passage(const Segmenter& segmenter, const Document& document, const Passage& passage,
                    AnalysisMemory& memory);

// Drops the occurrences that belong to other passages, and counts the rest.
Bag count_terms(Analysis& analysis, AnalysisMemory& memory);

// Divides documents among tasks; see chunk_bounds.
std::vector<std::size_t> document_chunks(std::span<const Document> documents);

}  // namespace pk
