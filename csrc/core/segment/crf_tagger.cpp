#include "core/segment/crf_tagger.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "core/common/errors.hpp"
#include "core/common/perfect_hash.hpp"
#include "core/common/simd.hpp"
#include "core/sequence/lattice.hpp"
#include "core/text/word_set.hpp"

namespace pk {
namespace {

static_assert(std::endian::native == std::endian::little, "keys and model files assume it");

using namespace crf_layout;

using Tag = unsigned;
using Row = std::array<std::int16_t, kRowSize>;

// 24 bits of a pattern's hash, and a byte that only that pattern may read.
struct Keyed {
    std::uint32_t bits;

    static std::uint32_t fingerprint(std::uint64_t hash) { return (hash >> 8) & 0xFFFFFF00; }
    static Keyed of(std::uint64_t hash, std::uint8_t byte) { return {fingerprint(hash) | byte}; }

    // All ones if this is the pattern's entry, else 0.
    std::uint32_t mask(std::uint32_t expected) const {
        return -static_cast<std::uint32_t>((bits ^ expected) < 256);
    }
};

struct Pair {
    PairWeights weights;
    Keyed continuations;  // has the `continuation_bit` of each known word that begins so
};

// A known word of three or four symbols, and its row. Row 0 is all zeros.
using Word = Keyed;

std::uint8_t continuation_bit(std::uint64_t key) { return 1 << (key >> 32 & 7); }

// The shift lets the last symbols reach more than the top bits of the product.
PK_INLINE std::uint64_t hash_of(std::uint64_t key) { return scramble(key ^ (key >> 31)); }

class CrfTagger final : public Tagger {
  public:
    explicit CrfTagger(const Tables& tables)
        : symbol_rows_(table<std::uint16_t>(tables, "symbol_rows", 0x10000)),
          rows_(table<Row>(tables, "symbol_weights")),
          pairs_(tables, "pairs"),
          type_pairs_(table<Row>(tables, "type_pair_weights", kTypes * kTypes + 1)),
          words_(tables, "words"),
          word_rows_(table<Row>(tables, "word_weights", kWordRows)),
          transitions_(table<std::int16_t>(tables, "transitions", 16)),
          scale_(table<double>(tables, "scale", 1)[0]),
          vocabulary_(tables) {
        require_intact(std::ranges::max(symbol_rows_) < rows_.size(), "symbol_rows");
    }

    void tag(Units units, std::span<const FixedWord> fixed,
             std::span<std::uint8_t> is_last) const override {
        const auto symbols = units.symbols;
        vectorized([&]<std::size_t Bytes>() PK_KERNEL {
            Best best{};
            for (std::size_t first = 0; first < symbols.size(); first += kTile) {
                const std::size_t count = std::min(kTile, symbols.size() - first);
                Emission emissions[kTile];
                score(&symbols[first], count, emissions);
                fixed = force(fixed, first, count, emissions);
                advance(best, first == 0, {emissions, count}, &is_last[first]);
            }
            // A gap, which is tagged S, stands before the text and after it.
            const auto into_gap = [&](std::size_t tag) {
                return best[tag] + transitions_[tag * 4 + kSingle];
            };
            trace_back(into_gap(kSingle) > into_gap(kEnd) ? kSingle : kEnd, is_last);
        });
    }

    bool knows(std::span<const Char> word) const override { return vocabulary_.contains(word); }

    // The odds of the paths that hold the word, over those of all paths.
    double confidence(std::span<const Symbol> symbols, FixedWord word) const override {
        const Chain chain = exact_chain();
        Lattice lattice(chain);
        double* rows = lattice.emission_rows(symbols.size());
        for (std::size_t first = 0; first < symbols.size(); first += kTile) {
            const std::size_t count = std::min(kTile, symbols.size() - first);
            Emission emissions[kTile];
            score(&symbols[first], count, emissions);
            for (std::size_t k = 0; k < 4 * count; ++k) {
                const std::size_t place = k / 4, tag = k % 4;
                const double weight = emissions[place][tag];
                rows[4 * first + k] = tag == kSingle ? 0 : weight / scale_;
            }
        }
        const auto log_z = [&] {
            return lattice.forward_backward({rows, symbols.size()},
                                            lattice.marginal_rows(symbols.size()), nullptr);
        };
        const double all = log_z();
        for (std::size_t k = 4 * word.first; k < 4 * word.last; ++k) {
            if (k % 4 != tag_within(word, k / 4)) rows[k] = kImpossible;
        }
        return std::min(std::exp(log_z() - all), 1.0);
    }

  private:
    static Tag tag_within(FixedWord word, std::size_t unit) {
        if (unit == word.first) return unit + 1 == word.last ? kSingle : kBegin;
        return unit + 1 == word.last ? kEnd : kMiddle;
    }

    Chain exact_chain() const {
        double scores[4][4];
        double end[4];
        for (Tag from = 0; from < 4; ++from) {
            for (Tag to = 0; to < 4; ++to) {
                const bool possible = (from >= kEnd) == (to == kBegin || to == kSingle);
                scores[from][to] = possible ? transitions_[from * 4 + to] / scale_ : kImpossible;
            }
            end[from] = scores[from][kSingle];
        }
        return {4, &scores[0][0], scores[kSingle], end};
    }

    static constexpr std::size_t kTile = 128;  // units scored at a time, to stay in the L1 cache
    using Weights = Vector<std::int16_t, 16>;
    using Emission = Vector<std::int16_t, 4>;  // B, M, E and a lane of no meaning
    using Best = Vector<std::int32_t, 4>;

    // A symbol's type rides in its row's spare lane.
    static PK_INLINE std::size_t type_of(const Row& row) { return row[15] & (kTypes - 1); }

    template <class Entry>
    struct Lookup {
        const Entry* entry;
        std::uint32_t fingerprint;
    };

    template <class Entry>
    static PK_INLINE Lookup<Entry> look_up(const StaticMap<Entry>& map, std::uint64_t key) {
        return {map.probe(hash_of(key)), Keyed::fingerprint(hash_of(key))};
    }

    PK_INLINE void add_words(const Symbol* from, std::span<const std::uint8_t> steps,
                             Row* sums) const {
        Lookup<Word> found[kTile + 4][2];
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const auto four = load<std::uint64_t>(from + steps[i]);
            found[i][0] = look_up(words_, four << 16 >> 16);
            found[i][1] = look_up(words_, four >> 48 == kGap ? 0 : four);  // else it is the three
        }
        for (std::size_t i = 0; i < steps.size(); ++i) {
            auto sum = load<Weights>(&sums[steps[i]]);
            for (const auto [word, fingerprint] : found[i]) {
                sum += load<Weights>(&word_rows_[word->bits & word->mask(fingerprint) & 255]);
            }
            store(&sums[steps[i]], sum);
        }
    }

    PK_INLINE void score(const Symbol* symbols, std::size_t count, Emission* emissions) const {
        // Step k holds the patterns that begin at unit k - 3: the earliest that reach unit 0.
        const Symbol* from = symbols - 3;
        const std::size_t steps = count + 4;
        Lookup<Pair> pairs[kTile + 4];
        for (std::size_t k = 0; k < steps; ++k) {
            pairs[k] = look_up(pairs_, load<std::uint32_t>(from + k));
            __builtin_prefetch(&rows_[symbol_rows_[from[k + 1]]]);
        }

        Row sums[kTile + 4];
        std::uint8_t word_steps[kTile + 4];  // where a longer word may begin
        std::size_t words = 0;
        std::size_t type = type_of(rows_[symbol_rows_[from[0]]]);
        for (std::size_t k = 0; k < steps; ++k) {
            const Row& next = rows_[symbol_rows_[from[k + 1]]];
            const std::size_t types = type * kTypes + type_of(next);
            type = type_of(next);
            const bool repeated = from[k] == from[k + 1] && from[k] != kGap;

            const Pair& pair = *pairs[k].entry;
            const std::uint32_t known = pair.continuations.mask(pairs[k].fingerprint);
            const auto bytes = load<Vector<std::int8_t, 16>>(&pair) &
                               load<Vector<std::int8_t, 16>>(kPairMasks[known & 1]);
            store(&sums[k], load<Weights>(&next) + __builtin_convertvector(bytes, Weights) +
                                load<Weights>(&type_pairs_[repeated ? kTypes * kTypes : types]));

            const std::uint8_t bit = continuation_bit(load<std::uint64_t>(from + k));
            word_steps[words] = static_cast<std::uint8_t>(k);
            words += (pair.continuations.bits & known & bit) != 0 ? 1 : 0;
        }
        add_words(from, {word_steps, words}, sums);

        // emission[t] = Σ_p sums[t + 4 - p][position p]
        for (std::size_t t = 0; t < count; ++t) {
            Emission sum{};
            for (std::size_t p = 0; p < 5; ++p) sum += load<Emission>(&sums[t + 4 - p][3 * p]);
            emissions[t] = sum;
        }
    }

    // Overrules the model inside fixed words. Returns those that go on past this tile.
    static PK_INLINE std::span<const FixedWord> force(std::span<const FixedWord> fixed,
                                                      std::size_t first, std::size_t count,
                                                      Emission* emissions) {
        for (; !fixed.empty() && fixed[0].first < first + count; fixed = fixed.subspan(1)) {
            const FixedWord word = fixed[0];
            for (std::size_t i = std::max(word.first, first); i < word.last; ++i) {
                if (i == first + count) return fixed;
                Emission& emission = emissions[i - first];
                emission = Emission{} - kDecisive;
                emission[tag_within(word, i)] = kDecisive;
            }
        }
        return fixed;
    }

    // best[t][j] = max_i (best[t-1][i] + transition[i][j]) + emission[t][j]
    // Each tag has two possible predecessors, so bit j of choices[t] records the winner.
    PK_INLINE void advance(Best& state, bool at_start, std::span<const Emission> emissions,
                           std::uint8_t* choices) const {
        constexpr std::int32_t kNever = -(1 << 28);
        const auto into = [this](Tag from_boundary, Tag from_inside) PK_KERNEL {
            const auto* boundary = &transitions_[from_boundary * std::size_t{4}];
            const auto* inside = &transitions_[from_inside * std::size_t{4}];
            return Best{boundary[kBegin], inside[kMiddle], inside[kEnd], boundary[kSingle]};
        };
        const Best first_transitions = into(kEnd, kBegin);
        const Best second_transitions = into(kSingle, kMiddle);
        Best best = at_start ? Best{kNever, kNever, kNever, 0} : state;
        for (const Emission& emission : emissions) {
            const Best first =
                Best{best[kEnd], best[kBegin], best[kBegin], best[kEnd]} + first_transitions;
            const Best second = Best{best[kSingle], best[kMiddle], best[kMiddle], best[kSingle]} +
                                second_transitions;
            best = larger(first, second) +
                   (__builtin_convertvector(emission, Best) & Best{-1, -1, -1, 0});
            *choices++ = static_cast<std::uint8_t>(
                lane_sum<std::int32_t, 4>((second > first) & Best{1, 2, 4, 8}));
        }
        // Only differences matter, and shedding the rest keeps a long text within 32 bits.
        state = best - best[kSingle];
    }

    // Replaces each unit's choices by whether it ends a token.
    static PK_INLINE void trace_back(unsigned tag, std::span<std::uint8_t> choices) {
        constexpr unsigned kFollowsBoundary = 1U << kBegin | 1U << kSingle;
        for (std::size_t t = choices.size(); t-- > 0;) {
            const unsigned before = (kFollowsBoundary << 1 >> tag & 2) | (choices[t] >> tag & 1);
            choices[t] = static_cast<std::uint8_t>(tag >= kEnd);
            tag = before;
        }
    }

    static constexpr std::int8_t kPairMasks[2][16] = {
        {}, {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1}};

    std::span<const std::uint16_t> symbol_rows_;
    std::span<const Row> rows_;
    StaticMap<Pair> pairs_;
    std::span<const Row> type_pairs_;  // the last row is for a symbol said twice
    StaticMap<Word> words_;
    std::span<const Row> word_rows_;
    std::span<const std::int16_t> transitions_;
    double scale_;  // table units to a nat
    WordSet vocabulary_;
};

}  // namespace

Tables build_crf_maps(const CrfPatterns& patterns) {
    const auto [pair_keys, weights, word_keys, rows] = patterns;
    require(pair_keys.size() == weights.size() && word_keys.size() == rows.size(),
            "there must be one row a key");
    std::map<std::uint64_t, Pair> pairs;  // by hash
    const auto pair_at = [&](std::uint64_t key) -> Pair& {
        const std::uint64_t hash = hash_of(key << 32 >> 32);
        return pairs.try_emplace(hash, Pair{{}, Keyed::of(hash, 0)}).first->second;
    };
    for (std::size_t i = 0; i < pair_keys.size(); ++i) pair_at(pair_keys[i]).weights = weights[i];

    std::map<std::uint64_t, Word> words;
    for (std::size_t i = 0; i < word_keys.size(); ++i) {
        words[hash_of(word_keys[i])] = Word::of(hash_of(word_keys[i]), rows[i]);
        pair_at(word_keys[i]).continuations.bits |= continuation_bit(word_keys[i]);
    }

    Tables maps;
    PerfectHash::build(maps, "pairs", pairs);
    PerfectHash::build(maps, "words", words);
    return maps;
}

std::shared_ptr<const Tagger> crf_tagger(const Tables& tables) {
    return std::make_shared<CrfTagger>(tables);
}

}  // namespace pk
