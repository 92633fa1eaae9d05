// Cutting text exactly as jieba 0.42.1 does.
//
// Only blocks, which are runs of Chinese, letters, digits and a few signs, are looked up. What lies
// between them is cut into characters.
#pragma once

#include "core/common/threads.hpp"
#include "core/jieba/hmm.hpp"
#include "core/jieba/parts_of_speech.hpp"
#include "core/jieba/vocabulary.hpp"

namespace pk::jieba {

enum class Mode : std::uint8_t {
    kPrecise,  // the likeliest route
    kSearch,   // each of its words, after the words of two and three characters inside it
    kFull,     // every word
    kTagged,   // the route, with parts of speech
    kGuess,    // the HMM alone
};

// A tag is one of TagHmm's, one of these, or kListed plus a place in PartsOfSpeech::names.
enum Tag : std::uint8_t { kOther = TagHmm::kTags, kNumber, kEnglish, kListed };

// The table "kinds" has these flags for each code point, and its last entry for all the rest.
// The other tables are a TagHmm's if there are "rows", else a WordHmm's.
class Rules {
  public:
    enum Flag : std::uint8_t { kInBlock = 1, kSpace = 2, kDecimal = 4 };

    explicit Rules(const Tables& tables);

    bool is(Flag flag, char32_t code) const {
        return (kinds_[std::min<std::size_t>(code, kinds_.size() - 1)] & flag) != 0;
    }

    const WordHmm& word_hmm() const { return present(word_hmm_); }
    const TagHmm& tag_hmm() const { return present(tag_hmm_); }

  private:
    template <class Hmm>
    static const Hmm& present(const std::optional<Hmm>& hmm) {
        if (!hmm) throw std::invalid_argument("these rules are for another mode");
        return *hmm;
    }

    std::optional<WordHmm> word_hmm_;
    std::optional<TagHmm> tag_hmm_;
    std::span<const std::uint8_t> kinds_;
};

struct Request {
    const Vocabulary* vocabulary;
    const Rules* rules;
    const PartsOfSpeech* listed;  // for kTagged; may be null
    Mode mode;
    bool hmm;
};

struct Tokens {
    // The full mode can make one token of letters that are not next to each other.
    struct Suffix {
        std::size_t token;
        Span span;
    };

    std::vector<Span> spans;
    std::vector<std::uint32_t> tags;  // for kTagged
    std::vector<Suffix> suffixes;
};

void cut(const Request& request, Text text, Tokens& tokens);

// Cuts a long text in the background, so the caller can turn one piece into strings meanwhile.
class PieceCutter {
  public:
    PieceCutter(const Request& request, Text text, int jobs);

    // The next piece's tokens, or null after the last.
    const Tokens* next();

  private:
    std::vector<Span> pieces_;
    std::vector<Tokens> tokens_;
    std::size_t ready_ = 0;
    Tasks tasks_;  // last, so that it stops before the rest is destroyed
};

}  // namespace pk::jieba
