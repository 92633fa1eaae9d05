#include "core/segment/crf_tagger.hpp"

#include <array>
#include <bit>

#include "core/common/perfect_hash.hpp"
#include "core/common/simd.hpp"

namespace pk {
namespace {

static_assert(std::endian::native == std::endian::little, "keys and model files assume it");

enum Tag : std::uint8_t { kBegin, kMiddle, kEnd, kSingle };

using Row = std::array<std::int16_t, 16>;

// Weights of one byte halve the table that the cache must hold.
struct Pair {
    std::array<std::int8_t, 12> weights;
    std::uint32_t key;
};

// A known word of three or four symbols.
struct Word {
    std::uint32_t bits;  // 24 bits of the key's hash, then its row; row 0 is all zeros

    static Word of(std::uint64_t hash, std::uint8_t row) { return {fingerprint(hash) | row}; }
    static std::uint32_t fingerprint(std::uint64_t hash) { return (hash >> 8) & 0xFFFFFF00; }
    std::uint32_t row(std::uint32_t expected) const {
        const std::uint32_t difference = bits ^ expected;
        return difference < 256 ? difference : 0;
    }
};

// The shift lets the last symbols reach more than the top bits of the product.
PK_INLINE std::uint64_t hash_of(std::uint64_t key) { return scramble(key ^ (key >> 31)); }

// Outweighs any sum of trained weights.
constexpr std::int16_t kDecisive = 16000;
constexpr std::size_t kTypes = 16;

class CrfTagger final : public Tagger {
  public:
    explicit CrfTagger(const Tables& tables)
        : symbol_rows_(table<std::uint16_t>(tables, "symbol_rows", 0x10000)),
          rows_(table<Row>(tables, "symbol_weights")),
          pairs_(tables, "pairs"),
          type_pairs_(table<Row>(tables, "type_pair_weights", kTypes * kTypes + 1)),
          words_(tables, "words"),
          word_rows_(table<Row>(tables, "word_weights", 256)),
          transitions_(table<std::int16_t>(tables, "transitions", 16)) {
        require_intact(std::ranges::max(symbol_rows_) < rows_.size(), "symbol_rows");
    }

    void tag(std::span<const Symbol> symbols, std::span<const FixedWord> fixed,
             std::span<std::uint8_t> is_last) const override {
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
            const auto into_gap = [&](Tag tag) {
                return best[tag] + transitions_[tag * 4 + kSingle];
            };
            trace_back(into_gap(kSingle) > into_gap(kEnd) ? kSingle : kEnd, is_last);
        });
    }

  private:
    static constexpr std::size_t kTile = 128;  // units scored at a time, to stay in the L1 cache
    using Weights = Vector<std::int16_t, 16>;
    using Emission = Vector<std::int16_t, 4>;  // B, M, E and a lane of no meaning
    using Best = std::array<std::int32_t, 4>;

    // A symbol's type rides in its row's spare lane.
    static PK_INLINE std::size_t type_of(const Row& row) { return row[15] & (kTypes - 1); }

    PK_INLINE void score(const Symbol* symbols, std::size_t count, Emission* emissions) const {
        // Step k holds the patterns that begin at unit k - 3: the earliest that reach unit 0.
        const Symbol* from = symbols - 3;
        const std::size_t steps = count + 4;
        struct Probe {
            const Pair* pair;
            const Word* words[2];
            std::uint32_t fingerprints[2];
        } probes[kTile + 4];
        for (std::size_t k = 0; k < steps; ++k) {
            const auto four = load<std::uint64_t>(from + k);
            const std::uint64_t hashes[] = {hash_of(four << 16 >> 16), hash_of(four)};
            probes[k] = {pairs_.probe(hash_of(four << 32 >> 32)),
                         {words_.probe(hashes[0]), words_.probe(hashes[1])},
                         {Word::fingerprint(hashes[0]), Word::fingerprint(hashes[1])}};
            __builtin_prefetch(&rows_[symbol_rows_[from[k + 1]]]);
        }

        Row sums[kTile + 4];
        std::size_t type = type_of(rows_[symbol_rows_[from[0]]]);
        for (std::size_t k = 0; k < steps; ++k) {
            const Probe& probe = probes[k];
            const Row& next = rows_[symbol_rows_[from[k + 1]]];
            const std::size_t types = type * kTypes + type_of(next);
            type = type_of(next);

            const bool known = probe.pair->key == load<std::uint32_t>(from + k);
            const auto bytes = load<Vector<std::int8_t, 16>>(probe.pair) &
                               load<Vector<std::int8_t, 16>>(kPairMasks[known ? 1 : 0]);
            const bool repeated = from[k] == from[k + 1] && from[k] != kGap;
            store(&sums[k],
                  load<Weights>(&next) + __builtin_convertvector(bytes, Weights) +
                      load<Weights>(&type_pairs_[repeated ? kTypes * kTypes : types]) +
                      load<Weights>(&word_rows_[probe.words[0]->row(probe.fingerprints[0])]) +
                      load<Weights>(&word_rows_[probe.words[1]->row(probe.fingerprints[1])]));
        }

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
                if (word.last - word.first == 1) continue;
                const Tag inner = i + 1 == word.last ? kEnd : kMiddle;
                emission[i == word.first ? kBegin : inner] = kDecisive;
            }
        }
        return fixed;
    }

    // best[t][j] = max_i (best[t-1][i] + transition[i][j]) + emission[t][j]
    // Each tag has two possible predecessors, so bit j of choices[t] records the winner.
    PK_INLINE void advance(Best& state, bool at_start, std::span<const Emission> emissions,
                           std::uint8_t* choices) const {
        constexpr std::int32_t kNever = -(1 << 28);
        Best best = at_start ? Best{kNever, kNever, kNever, 0} : state;
        std::int32_t transitions[16];
        std::ranges::copy(transitions_, transitions);
        for (const Emission& emission : emissions) {
            const Best before = best;
            unsigned choice = 0;
            const auto arrive = [&](Tag to, Tag one, Tag other) PK_KERNEL {
                const std::int32_t a = before[one] + transitions[one * 4 + to];
                const std::int32_t b = before[other] + transitions[other * 4 + to];
                choice |= static_cast<unsigned>(b > a) << to;
                return std::max(a, b);
            };
            best = {arrive(kBegin, kEnd, kSingle) + emission[kBegin],
                    arrive(kMiddle, kBegin, kMiddle) + emission[kMiddle],
                    arrive(kEnd, kBegin, kMiddle) + emission[kEnd], arrive(kSingle, kEnd, kSingle)};
            *choices++ = static_cast<std::uint8_t>(choice);
        }
        // Only differences matter, and shedding the rest keeps a long text within 32 bits.
        for (std::size_t j = 0; j < 4; ++j) state[j] = best[j] - best[kSingle];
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
};

}  // namespace

Tables build_crf_maps(const Tables& patterns) {
    Tables maps;
    std::vector<std::uint64_t> hashes;

    const auto pair_keys = table<std::uint64_t>(patterns, "pair_keys");
    const auto weights = table<decltype(Pair::weights)>(patterns, "pair_weights", pair_keys.size());
    std::vector<Pair> pairs;
    for (std::size_t i = 0; i < pair_keys.size(); ++i) {
        hashes.push_back(hash_of(pair_keys[i]));
        pairs.push_back({weights[i], static_cast<std::uint32_t>(pair_keys[i])});
    }
    PerfectHash::build<Pair>(maps, "pairs", hashes, pairs, {});

    hashes.clear();
    const auto word_keys = table<std::uint64_t>(patterns, "word_keys");
    const auto rows = table<std::uint8_t>(patterns, "word_rows", word_keys.size());
    std::vector<Word> words;
    for (std::size_t i = 0; i < word_keys.size(); ++i) {
        hashes.push_back(hash_of(word_keys[i]));
        words.push_back(Word::of(hashes.back(), rows[i]));
    }
    PerfectHash::build<Word>(maps, "words", hashes, words, {});
    return maps;
}

std::shared_ptr<const Tagger> crf_tagger(const Tables& tables) {
    return std::make_shared<CrfTagger>(tables);
}

}  // namespace pk
