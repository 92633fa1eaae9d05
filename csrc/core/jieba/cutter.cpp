#include "core/jieba/cutter.hpp"

#include "core/common/errors.hpp"
#include "core/segment/route.hpp"

namespace pk::jieba {
namespace {

bool is_digit(char32_t code) { return code - U'0' < 10; }
bool is_alphanumeric(char32_t code) { return is_digit(code) || (code | 32) - U'a' < 26; }
bool is_numeric(char32_t code) { return is_digit(code) || code == '.'; }

struct Memory {
    Buffer<char32_t> codes, block_codes;
    Matches matches;
    Buffer<double> best;
    Buffer<std::uint32_t> lengths;
    Buffer<std::uint8_t> path;
};

// Cuts one piece of a text. Places count from the start of the piece.
template <Mode kMode>
class Cutter {
  public:
    Cutter(const Request& request, Text text, Span piece, Memory& memory, Tokens& tokens)
        : vocabulary_(*request.vocabulary),
          rules_(*request.rules),
          listed_(request.listed),
          hmm_(request.hmm),
          offset_(piece.start),
          size_(piece.end - piece.start),
          codes_(memory.codes.take(size_ + 1).data()),
          block_codes_(memory.block_codes.take(size_ + 1).data()),
          memory_(memory),
          tokens_(tokens) {
        text.read([&](auto codes) { std::copy_n(codes.data() + offset_, size_, codes_); });
        for (std::uint32_t i = 0; i < size_; ++i) {
            const auto outside = static_cast<char32_t>(!rules_.is(Rules::kInBlock, codes_[i]));
            block_codes_[i] = codes_[i] | outside * Dictionary::kNoCode;
        }
        codes_[size_] = block_codes_[size_] = Dictionary::kNoCode;
    }

    void run() {
        if constexpr (kMode == Mode::kGuess) return guess(0, size_);
        vocabulary_.match({block_codes_, size_}, memory_.matches);
        if constexpr (kMode == Mode::kFull) {
            for (std::uint32_t at = 0; at < size_;)
                at = in_block(at) ? every_word(at) : whole_gap(at);
        } else {
            follow(route());
        }
    }

  private:
    bool in_block(std::uint32_t at) const { return block_codes_[at] != Dictionary::kNoCode; }
    bool is_space(std::uint32_t at) const { return rules_.is(Rules::kSpace, codes_[at]); }
    bool is_word(std::uint32_t value) const { return vocabulary_.logs()[value] > kNoRoute; }
    bool is_word(std::uint32_t start, std::uint32_t end) const {
        return is_word(memory_.matches.value(start, end - start));
    }

    template <class Test>
    std::uint32_t skip(std::uint32_t at, std::uint32_t end, Test test) const {
        while (at < end && test(codes_[at])) ++at;
        return at;
    }

    void push(std::uint32_t start, std::uint32_t end) const {
        tokens_.spans.push_back({offset_ + start, offset_ + end});
    }

    void emit(std::uint32_t start, std::uint32_t end, std::uint32_t tag = kListed) const {
        if constexpr (kMode == Mode::kSearch) {
            for (std::uint32_t length = 2; length <= 3 && length < end - start; ++length) {
                for (std::uint32_t at = start; at + length <= end; ++at) {
                    if (is_word(at, at + length)) push(at, at + length);
                }
            }
        }
        if constexpr (kMode == Mode::kTagged) {
            if (tag == kListed && listed_ != nullptr) {
                tag += listed_->find({codes_ + start, end - start});
            }
            tokens_.tags.push_back(tag);
        }
        push(start, end);
    }

    void emit_characters(std::uint32_t start, std::uint32_t end) const {
        for (; start < end; ++start) emit(start, start + 1);
    }

    // The length of the first word from each place; 0 outside the blocks. Each block's scores
    // start from 0, and a character that begins no word counts as seen once.
    const std::uint32_t* route() const {
        std::uint32_t* lengths = memory_.lengths.take(size_ + 1).data();
        lengths[size_] = 0;
        const double log_total = vocabulary_.log_total();
        find_route(
            memory_.matches, memory_.best.take(size_ + Matches::kShort).data(), lengths,
            [=, logs = vocabulary_.logs()](std::uint32_t value)
                PK_KERNEL { return logs[value] - log_total; },
            [=, codes = block_codes_](std::size_t i, Leg leg, double after) PK_KERNEL {
                static constexpr double kLeast[] = {0, kNoRoute};
                const auto inside = static_cast<std::uint32_t>(codes[i] != Dictionary::kNoCode);
                leg = {larger(leg.score, kLeast[inside]), leg.length * inside};
                if (leg.score > kNoRoute) [[likely]] {
                    return leg;
                }
                return Leg{after - log_total, 1};
            });
        return lengths;
    }

    void follow(const std::uint32_t* lengths) const {
        for (std::uint32_t at = 0, end = 0; at < size_; at = end) {
            end = at + larger(lengths[at], 1U);
            if (((lengths[at] ^ 1) | (lengths[end] ^ 1)) == 0) {
                while (lengths[end] == 1) ++end;
                singles(at, end);
            } else if ((kMode == Mode::kTagged || codes_[at] == '\r') && lengths[at] == 0) {
                end = gap_character(at);
            } else {
                const bool is_letter =
                    kMode == Mode::kTagged && !hmm_ && end == at + 1 && is_alphanumeric(codes_[at]);
                emit(at, end, is_letter ? kEnglish : kListed);
            }
        }
    }

    // A run of words of one character each.
    void singles(std::uint32_t at, std::uint32_t end) const {
        if (hmm_) return is_word(at, end) ? emit_characters(at, end) : guess(at, end);
        while (at < end) {
            const std::uint32_t letters = skip(at, end, is_alphanumeric);
            emit(at, std::max(letters, at + 1), letters > at ? kEnglish : kListed);
            at = std::max(letters, at + 1);
        }
    }

    void guess(std::uint32_t at, std::uint32_t end) const {
        for (std::uint32_t stop = 0; at < end; at = stop) {
            if (is_han(codes_[at])) {
                guess_han(at, stop = skip(at, end, is_han));
            } else if (kMode == Mode::kTagged && is_numeric(codes_[at])) {
                emit(at, stop = skip(at, end, is_numeric), kNumber);
            } else if (is_alphanumeric(codes_[at])) {
                stop = skip(at, end, is_alphanumeric);
                if (kMode != Mode::kTagged) stop = skip_fraction(stop, end);
                emit(at, stop, kEnglish);
            } else {
                stop = skip(at, end, [](char32_t code) {
                    return !is_han(code) && !is_alphanumeric(code) &&
                           (kMode != Mode::kTagged || code != '.');
                });
                emit(at, stop, kOther);
            }
        }
    }

    // Past a point and its digits, and past a percent sign.
    std::uint32_t skip_fraction(std::uint32_t at, std::uint32_t end) const {
        if (at < end && codes_[at] == '.') {
            const std::uint32_t stop =
                skip(at + 1, end, [&](char32_t code) { return rules_.is(Rules::kDecimal, code); });
            if (stop > at + 1) at = stop;
        }
        return at < end && codes_[at] == '%' ? at + 1 : at;
    }

    void guess_han(std::uint32_t start, std::uint32_t end) const {
        constexpr std::size_t kTags = kMode == Mode::kTagged ? TagHmm::kTags : 1;
        const std::u32string_view run(codes_ + start, end - start);
        std::uint8_t* path = memory_.path.take(run.size()).data();
        if constexpr (kMode == Mode::kTagged) {
            rules_.tag_hmm().decode(run, path);
        } else {
            rules_.word_hmm().decode(run, path);
        }
        std::uint32_t first = 0;
        for (std::uint32_t t = 0; t < run.size(); ++t) {
            const std::size_t position = path[t] / kTags;
            if (position != kEnd && position != kSingle) continue;
            if (kMode != Mode::kTagged && vocabulary_.forbids(run.substr(first, t + 1 - first))) {
                emit_characters(start + first, start + t + 1);
            } else {
                emit(start + first, start + t + 1, path[t] % kTags);
            }
            first = t + 1;
        }
        if (first < run.size()) emit(start + first, end, path[first] % kTags);
    }

    // One character between blocks, or CR LF.
    std::uint32_t character_end(std::uint32_t at) const {
        return at + (codes_[at] == '\r' && codes_[at + 1] == '\n' && !in_block(at + 1) ? 2 : 1);
    }

    std::uint32_t gap_character(std::uint32_t at) const {
        const std::uint32_t end = character_end(at);
        std::uint8_t tag = kOther;
        if constexpr (kMode == Mode::kTagged) {
            // Only with another pattern for blocks are there letters or digits between them.
            const bool opens = at == 0 || in_block(at - 1) || is_space(at - 1);
            if (opens) after_letter_ = is_alphanumeric(codes_[at]);
            if (!is_space(at))
                tag = is_numeric(codes_[at]) ? kNumber : after_letter_ ? kEnglish : kOther;
        }
        emit(at, end, tag);
        return end;
    }

    // The full mode keeps what lies between two spaces whole, even if it is nothing.
    std::uint32_t whole_gap(std::uint32_t at) const {
        std::uint32_t start = at;
        while (at < size_ && !in_block(at)) {
            if (is_space(at)) {
                push(start, at);
                push(at, start = character_end(at));
            }
            at = std::max(at + 1, start);
        }
        push(start, at);
        return at;
    }

    // Every word of two characters or more. Where only one word begins and none covers the place,
    // that word, however short; and such words are joined while they begin with letters or digits.
    std::uint32_t every_word(std::uint32_t at) const {
        std::uint32_t covered = at;
        std::optional<Span> letters;
        const std::size_t first_suffix = tokens_.suffixes.size();
        const auto flush = [&] {
            if (!letters) return;
            auto suffixes = std::span(tokens_.suffixes).subspan(first_suffix);
            for (; !suffixes.empty() && suffixes.back().token == SIZE_MAX;
                 suffixes = suffixes.first(suffixes.size() - 1)) {
                suffixes.back().token = tokens_.spans.size();
            }
            push(letters->start, letters->end);
            letters.reset();
        };
        for (; in_block(at); ++at) {
            std::uint32_t ends[Matches::kShort + Dictionary::kMaxWordLength];
            const std::size_t count = word_ends(at, ends);
            const bool is_letter = is_alphanumeric(codes_[at]);
            if (!is_letter) flush();
            if (count > 1 || at < covered) {
                for (const std::uint32_t end : std::span(ends, count)) {
                    if (end > at + 1) push(at, covered = end);
                }
                continue;
            }
            covered = count == 1 ? ends[0] : at + 1;
            if (!is_letter) {
                push(at, covered);
            } else if (!letters) {
                letters = {at, covered};
            } else if (letters->end == at) {
                letters->end = covered;
            } else {
                tokens_.suffixes.push_back({SIZE_MAX, {offset_ + at, offset_ + covered}});
            }
        }
        flush();
        return at;
    }

    std::size_t word_ends(std::uint32_t at, std::uint32_t* ends) const {
        std::size_t count = 0;
        const auto offer = [&](std::uint32_t length, std::uint32_t value) {
            ends[count] = at + length;
            count += static_cast<std::size_t>(is_word(value));
        };
        for (std::uint32_t i = 0; i < Matches::kShort; ++i)
            offer(i + 1, memory_.matches.shorts[at][i]);
        for (const auto word : memory_.matches.longs_at(at, next_long_))
            offer(word.length, word.value);
        return count;
    }

    const Vocabulary& vocabulary_;
    const Rules& rules_;
    const PartsOfSpeech* listed_;
    bool hmm_;
    std::uint32_t offset_, size_;
    char32_t* codes_;
    char32_t* block_codes_;  // kNoCode outside the blocks
    Memory& memory_;
    Tokens& tokens_;
    mutable std::size_t next_long_ = 0;
    mutable bool after_letter_ = false;
};

// The end of a piece that begins at `start`: where a block begins, after at least `length`.
std::uint32_t piece_end(const Request& request, Text text, std::uint32_t start,
                        std::size_t length) {
    if (request.mode == Mode::kGuess || start + length >= text.size) return text.size;
    return text.read([&](auto codes) {
        const auto in_block = [&](std::size_t at) {
            return request.rules->is(Rules::kInBlock, codes[at]);
        };
        std::size_t at = start + length;
        while (at < codes.size() && (in_block(at - 1) || !in_block(at))) ++at;
        return static_cast<std::uint32_t>(at);
    });
}

template <Mode kMode>
[[gnu::flatten]] void cut_as(const Request& request, Text text, Span piece, Memory& memory,
                             Tokens& tokens) {
    Cutter<kMode>(request, text, piece, memory, tokens).run();
}

constexpr std::array kCutters{cut_as<Mode::kPrecise>, cut_as<Mode::kSearch>, cut_as<Mode::kFull>,
                              cut_as<Mode::kTagged>, cut_as<Mode::kGuess>};

void cut_piece(const Request& request, Text text, Span whole, Tokens& tokens) {
    constexpr std::size_t kCached = 1024;  // characters whose work stays in the cache
    require(request.vocabulary->total() > 0 || request.mode == Mode::kFull,
            "the dictionary's frequencies sum to 0");
    const Scratch<Memory> memory;
    for (Span piece{0, whole.start}; piece.end < whole.end;) {
        piece = {piece.end, std::min(piece_end(request, text, piece.end, kCached), whole.end)};
        kCutters[static_cast<std::size_t>(request.mode)](request, text, piece, *memory, tokens);
    }
}

std::vector<Span> pieces_of(const Request& request, Text text) {
    std::vector<Span> pieces;
    for (std::uint32_t start = 0; start < text.size; start = pieces.back().end) {
        pieces.push_back({start, piece_end(request, text, start, 1 << 14)});
    }
    return pieces;
}

}  // namespace

Rules::Rules(const Tables& tables) : kinds_(table<std::uint8_t>(tables, "kinds")) {
    require_intact(!kinds_.empty(), "kinds");
    if (tables.contains("rows")) {
        tag_hmm_.emplace(tables);
    } else {
        word_hmm_.emplace(tables);
    }
}

void cut(const Request& request, Text text, Tokens& tokens) {
    tokens.spans.clear();
    tokens.tags.clear();
    tokens.suffixes.clear();
    cut_piece(request, text, {0, static_cast<std::uint32_t>(text.size)}, tokens);
}

PieceCutter::PieceCutter(const Request& request, Text text, int jobs)
    : pieces_(pieces_of(request, text)),
      tokens_(pieces_.size()),
      tasks_(pieces_.size(), jobs, [=, this](std::size_t i) {
          Tokens tokens;
          tokens.spans.reserve(pieces_[i].end - pieces_[i].start);
          cut_piece(request, text, pieces_[i], tokens);
          tokens_[i] = std::move(tokens);
      }) {}

const Tokens* PieceCutter::next() {
    if (ready_ > 0) tokens_[ready_ - 1] = {};
    if (ready_ == pieces_.size()) return nullptr;
    tasks_.wait(ready_);
    return &tokens_[ready_++];
}

}  // namespace pk::jieba
