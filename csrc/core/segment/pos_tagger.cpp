#include "core/segment/pos_tagger.hpp"

#include <bit>
#include <numeric>

#include "core/common/errors.hpp"
#include "core/text/keys.hpp"

namespace pk {
namespace {

using namespace pos_layout;

using Scores = Vector<std::int16_t, kLanes>;

constexpr std::size_t kMaxTags = 255;
constexpr std::size_t kWordRows = 3, kUsageRows = 5, kPairRows = 2;
constexpr std::size_t kTile = 32;  // words scored at a time, so that their cache misses overlap
constexpr std::size_t kReach = kUsageRows / 2;  // in words, to each side
constexpr std::uint16_t kEdgeUsage = 1;         // of the places before and after the text
constexpr std::int16_t kNever = -10'000;        // below any sum of rows

// A word's first and last characters, and its shape. Each kind of key has its own salt.
std::array<std::uint64_t, kAffixes> affix_keys(const Char* chars, std::size_t length) {
    const Char* last = chars + length - 1;
    const std::size_t two = std::min<std::size_t>(length, 2);
    const std::uint64_t size = std::min<std::size_t>(length, 5);
    const bool repeats =
        length > 1 && (chars[0].bits == chars[1].bits || last[-1].bits == last->bits);
    const std::uint64_t shape = static_cast<std::uint64_t>(chars->kind()) << 16 |
                                static_cast<std::uint64_t>(last->kind()) << 8 | size << 1 |
                                static_cast<std::uint64_t>(repeats);
    std::array keys{pack(chars, 1),   pack(chars, 1) | size << 42, pack(last, 1),
                    pack(chars, two), pack(last + 1 - two, two),   shape};
    for (std::uint64_t salt = 0; salt < kAffixes; ++salt) keys[salt] = mix(keys[salt] | salt << 48);
    return keys;
}

PK_INLINE Scores widened(const std::int8_t* row) { return load_widened<std::int16_t, kLanes>(row); }

// The ends and the middle, which is all of a usual tag set's rows.
PK_INLINE void prefetch(std::span<const std::int8_t> rows) {
    __builtin_prefetch(&rows.front());
    __builtin_prefetch(&rows[rows.size() / 2]);
    __builtin_prefetch(&rows.back());
}

// Bit i is set if lane i is true.
PK_INLINE unsigned bits_of(Scores truths) {
    using Bits = Vector<std::uint16_t, kLanes>;
    constexpr Bits kBits{1,   2,   4,    8,    16,   32,   64,    128,
                         256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return static_cast<std::uint16_t>(
        lane_sum<std::uint16_t, kLanes>(__builtin_convertvector(truths, Bits) & kBits));
}

}  // namespace

Owned<std::uint64_t> pos_keys(const CharacterTable& characters, const std::vector<Text>& words) {
    std::vector<std::uint64_t> keys;
    Buffer<Char> buffer;
    for (const Text word : words) {
        require(word.size > 0, "a word cannot be empty");
        const auto chars = characters.fold(word, buffer);
        keys.push_back(key_of(chars.data(), chars.size()));
        for (const auto key : affix_keys(chars.data(), chars.size())) keys.push_back(key);
    }
    return to_array(std::move(keys));
}

Tables build_pos_maps(std::span<const std::uint64_t> word_keys,
                      std::span<const PosPatterns> patterns,
                      std::span<const std::uint64_t> affix_keys) {
    require(word_keys.size() == patterns.size(), "there must be one record a key");
    std::map<std::uint64_t, PosTagger::WordRecord> words;
    for (std::size_t i = 0; i < word_keys.size(); ++i) {
        words[word_keys[i]] = {static_cast<std::uint16_t>(word_keys[i] >> 16), patterns[i]};
    }
    std::map<std::uint64_t, PosTagger::AffixRecord> affixes;
    for (std::uint32_t i = 0; i < affix_keys.size(); ++i) {
        affixes[affix_keys[i]] = {static_cast<std::uint32_t>(affix_keys[i]), i};
    }
    Tables maps;
    PerfectHash::build(maps, "words", words);
    PerfectHash::build(maps, "affixes", affixes);
    return maps;
}

PosTagger::PosTagger(const Segmenter& segmenter, const Tables& tables, std::size_t n_tags)
    : segmenter_(segmenter),
      n_tags_(n_tags),
      stride_(round_up(n_tags, kLanes)),
      words_(tables, "words"),
      affixes_(tables, "affixes"),
      word_weights_(table<std::int8_t>(tables, "word_weights")),
      usage_weights_(table<std::int8_t>(tables, "usage_weights")),
      listing_weights_(table<std::int8_t>(tables, "listing_weights")),
      affix_weights_(table<std::int8_t>(tables, "affix_weights")),
      pair_weights_(table<std::int8_t>(tables, "pair_weights")),
      context_weights_(table<std::int8_t>(tables, "context_weights")),
      context_numbers_(table<std::uint16_t>(tables, "context_numbers")),
      usual_tags_(table<Tag>(tables, "usual_tags")),
      pair_numbers_(table<std::uint16_t>(tables, "pair_numbers", (n_tags + 1) * (n_tags + 1))),
      given_transitions_(table<std::int8_t>(tables, "transitions", pair_numbers_.size())),
      space_tag_(table<Tag>(tables, "space_tag", 1)[0]) {
    require_intact(n_tags > 0 && n_tags <= kMaxTags && space_tag_ < n_tags, "space_tag");
    PosPatterns most{0, kEdgeUsage, 0};
    for (const WordRecord& record : words_.records()) {
        most.word = larger(most.word, record.patterns.word);
        most.usage = larger(most.usage, record.patterns.usage);
        most.listing = larger(most.listing, record.patterns.listing);
    }
    const auto rows_in = [this](Rows rows) { return rows.size() / stride_; };
    require_intact(most.word < rows_in(word_weights_) / kWordRows, "word_weights");
    require_intact(most.usage < rows_in(usage_weights_) / kUsageRows, "usage_weights");
    require_intact(most.listing < rows_in(listing_weights_), "listing_weights");
    require_intact(most.usage < usual_tags_.size() && std::ranges::max(usual_tags_) <= n_tags,
                   "usual_tags");
    require_intact(std::ranges::max(pair_numbers_) < rows_in(pair_weights_) / kPairRows,
                   "pair_weights");
    require_intact(!context_numbers_.empty() && context_numbers_.size() % (2 * (n_tags + 1)) == 0 &&
                       std::ranges::max(context_numbers_) < rows_in(context_weights_),
                   "context_weights");
    for (const AffixRecord record : affixes_.records()) {
        require_intact(record.row < rows_in(affix_weights_), "affix_weights");
    }

    transitions_.assign((n_tags + 1) * stride_, kNever);
    for (std::size_t from = 0; from <= n_tags; ++from) {
        std::copy_n(&given_transitions_[from * (n_tags + 1)], n_tags,
                    &transitions_[from * stride_]);
    }
    margins_.assign(n_tags * stride_, 0);
    for (std::size_t best = 0; best < n_tags; ++best) {
        for (std::size_t other = 0; other < n_tags; ++other) {
            int margin = 0;
            for (std::size_t to = 0; to <= n_tags; ++to) {
                margin = larger(margin, given_transitions_[other * (n_tags + 1) + to] -
                                            given_transitions_[best * (n_tags + 1) + to]);
            }
            margins_[best * stride_ + other] = static_cast<std::int16_t>(margin);
        }
    }
}

PosTagger::Tagged PosTagger::tag(Text text, Memory& memory) const {
    const auto chars = segmenter_.characters().fold(text, memory.cut.chars);
    const TokenEnds ends = segmenter_.cut(chars, memory.cut);
    return {ends, tag(chars, ends, memory)};
}

PosTagger::Tags PosTagger::tag(Text text, TokenEnds ends, Memory& memory) const {
    return tag(segmenter_.characters().fold(text, memory.cut.chars), ends, memory);
}

PosTagger::Tags PosTagger::tag(const std::vector<Text>& words, Memory& memory) const {
    std::vector<std::uint32_t> codes;
    std::vector<std::uint32_t> ends;
    for (const Text word : words) {
        require(word.size > 0, "a word cannot be empty");
        require(codes.size() + word.size <= kMaxTextLength, "the words are too long together");
        word.read([&](auto own) { codes.insert(codes.end(), own.begin(), own.end()); });
        ends.push_back(static_cast<std::uint32_t>(codes.size()));
    }
    return tag(Text{codes.data(), codes.size(), sizeof(std::uint32_t)}, ends, memory);
}

PosTagger::Tags PosTagger::tag(std::span<const Char> chars, TokenEnds ends, Memory& memory) const {
    const auto tags = memory.tags.take(ends.size());
    std::ranges::fill(tags, space_tag_);
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        const auto words = look_up(chars, ends, memory);
        if (!words.empty()) decode(chars.data(), words, memory, tags.data());
    });
    return tags;
}

// The tokens that are not white space. kReach edges stand on each side of the result.
PK_INLINE std::span<const PosTagger::Word> PosTagger::look_up(std::span<const Char> chars,
                                                              TokenEnds ends,
                                                              Memory& memory) const {
    constexpr Word kEdge{{}, 0, {0, kEdgeUsage, 0}};
    Word* words = std::fill_n(memory.words.take(ends.size() + 2 * kReach).data(), kReach, kEdge);
    std::size_t count = 0;
    for (std::uint32_t token = 0, start = 0; token < ends.size(); start = ends[token++]) {
        words[count] = {{start, ends[token]}, token, {}};
        count += chars[start].kind() != Kind::kSpace ? 1 : 0;
    }
    std::fill_n(words + count, kReach, kEdge);

    // Two passes over a run of words, so that their cache misses overlap.
    constexpr std::size_t kRun = 32;
    for (std::size_t first = 0; first < count; first += kRun) {
        const std::span run(words + first, std::min(kRun, count - first));
        const WordRecord* records[kRun];
        std::uint16_t fingerprints[kRun];
        for (std::size_t i = 0; i < run.size(); ++i) {
            const auto [start, end] = run[i].span;
            const std::uint64_t key = key_of(&chars[start], end - start);
            records[i] = words_.probe(key);
            fingerprints[i] = static_cast<std::uint16_t>(key >> 16);
        }
        for (std::size_t i = 0; i < run.size(); ++i) {
            if (records[i]->fingerprint == fingerprints[i]) run[i].patterns = records[i]->patterns;
            const std::size_t size = kWordRows * stride_;
            prefetch(word_weights_.subspan(run[i].patterns.word * size, size));
        }
    }
    return {words, count};
}

// The word's rows for the usual tags before it and after it.
PK_INLINE std::array<const std::int8_t*, 2> PosTagger::contexts_of(const Word* word) const {
    const std::size_t width = n_tags_ + 1;
    const std::size_t own = 2 * width * word->patterns.word;
    const std::uint16_t* numbers = &context_numbers_[own < context_numbers_.size() ? own : 0];
    const std::size_t before = numbers[usual_tags_[word[-1].patterns.usage]];
    const std::size_t after = numbers[width + usual_tags_[word[1].patterns.usage]];
    return {&context_weights_[before * stride_], &context_weights_[after * stride_]};
}

// Writes the word's emissions, but for its affixes. Row p of a pattern of n rows speaks about the
// word at p - n / 2 from its own.
PK_INLINE void PosTagger::score(const Word* word, std::int16_t* scores) const {
    const auto row = [this](Rows table, std::size_t index)
                         PK_KERNEL { return &table[index * stride_]; };
    const std::size_t width = n_tags_ + 1;
    const std::size_t before = usual_tags_[word[-1].patterns.usage];
    const std::size_t own = usual_tags_[word[0].patterns.usage];
    const std::size_t after = usual_tags_[word[1].patterns.usage];
    const auto [context_before, context_after] = contexts_of(word);
    const std::int8_t* rows[] = {
        row(word_weights_, word[1].patterns.word * kWordRows),
        row(word_weights_, word[0].patterns.word * kWordRows + 1),
        row(word_weights_, word[-1].patterns.word * kWordRows + 2),
        row(usage_weights_, word[2].patterns.usage * kUsageRows),
        row(usage_weights_, word[1].patterns.usage * kUsageRows + 1),
        row(usage_weights_, word[0].patterns.usage * kUsageRows + 2),
        row(usage_weights_, word[-1].patterns.usage * kUsageRows + 3),
        row(usage_weights_, word[-2].patterns.usage * kUsageRows + 4),
        row(listing_weights_, word->patterns.listing),
        row(pair_weights_, pair_numbers_[own * width + after] * kPairRows),
        row(pair_weights_, pair_numbers_[before * width + own] * kPairRows + 1),
        context_before,
        context_after,
    };
    for (std::size_t j = 0; j < stride_; j += kLanes) {
        Scores sum{};
#pragma GCC unroll 16
        for (const std::int8_t* each : rows) sum += widened(each + j);
        store(scores + j, sum);
    }
}

// Writes a row of emissions for each of at most kTile words.
PK_INLINE void PosTagger::score(const Char* chars, std::span<const Word> words,
                                std::int16_t* emissions) const {
    struct Affix {
        const AffixRecord* record;
        std::uint32_t fingerprint;
        std::uint32_t word;
    };
    Affix affixes[kTile * kAffixes];
    std::size_t n_affixes = 0;
    for (std::uint32_t t = 0; t < words.size(); ++t) {
        for (const std::int8_t* row : contexts_of(&words[t])) prefetch({row, stride_});
        if (words[t].patterns.word != 0) continue;
        const auto [start, end] = words[t].span;
        for (const std::uint64_t key : affix_keys(chars + start, end - start)) {
            affixes[n_affixes++] = {affixes_.probe(key), static_cast<std::uint32_t>(key), t};
        }
    }
    std::size_t n_known = 0;
    for (const Affix affix : std::span(affixes, n_affixes)) {
        prefetch(affix_weights_.subspan(affix.record->row * stride_, stride_));
        affixes[n_known] = affix;
        n_known += affix.record->fingerprint == affix.fingerprint ? 1 : 0;
    }

    for (std::size_t t = 0; t < words.size(); ++t) score(&words[t], emissions + t * stride_);
    for (const Affix affix : std::span(affixes, n_known)) {
        std::int16_t* scores = emissions + affix.word * stride_;
        const std::int8_t* row = &affix_weights_[affix.record->row * stride_];
        for (std::size_t j = 0; j < stride_; j += kLanes) {
            store(scores + j, load<Scores>(scores + j) + widened(row + j));
        }
    }
}

// Viterbi: best[t][j] = max_i (best[t-1][i] + transition[i][j]) + emission[t][j]
//
// A tag that trails the best by more than any transition can make up is on no best path, so only
// the few others survive to the next step. The result is exact.
PK_INLINE void PosTagger::decode(const Char* chars, std::span<const Word> words, Memory& memory,
                                 Tag* tags) const {
    constexpr std::size_t kTracedAtOnce = 4096;  // survivors, which bounds their memory
    constexpr std::size_t kMostKept = 1 << 20;   // past this, it settles for the best so far
    const auto edge = static_cast<Tag>(n_tags_);
    auto& survivors = memory.survivors;
    auto& starts = memory.survivor_starts;
    survivors.assign(1, {0, edge});
    starts.assign(1, 1);
    std::size_t first_live = 0;  // the last step's survivors begin here
    std::size_t n_traced = 0;

    alignas(Scores) std::int16_t best[kMaxTags + 1];
    alignas(Scores) std::int16_t emissions[kTile * (kMaxTags + 1)];
    for (std::size_t t = 0; t < words.size(); ++t) {
        if (t % kTile == 0) {
            score(chars, words.subspan(t, std::min(kTile, words.size() - t)), emissions);
        }
        for (std::size_t j = 0; j < stride_; j += kLanes) {
            Scores into = Scores{} + static_cast<std::int16_t>(2 * kNever);
            for (std::size_t k = first_live; k < survivors.size(); ++k) {
                const auto [lead, tag] = survivors[k];
                into = larger(into, load<Scores>(&transitions_[tag * stride_ + j]) + lead);
            }
            store(best + j, into + load<Scores>(&emissions[t % kTile * stride_ + j]));
        }

        Scores peaks = load<Scores>(best);
        for (std::size_t j = kLanes; j < stride_; j += kLanes) {
            peaks = larger(peaks, load<Scores>(best + j));
        }
        const std::int16_t peak = lane_max<std::int16_t, kLanes>(peaks);
        Scores places = Scores{};
        for (std::size_t j = 0; j < stride_; j += kLanes) {
            constexpr Scores kLane{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
            const Scores numbers = kLane + static_cast<std::int16_t>(j);
            places = larger(places, numbers & (load<Scores>(best + j) == peak));
        }
        const auto leader = static_cast<Tag>(lane_max<std::int16_t, kLanes>(places));

        first_live = survivors.size();
        survivors.push_back({0, leader});
        for (std::size_t j = 0; j < stride_ && first_live < kMostKept; j += kLanes) {
            const Scores hopes =
                load<Scores>(best + j) + load<Scores>(&margins_[leader * stride_ + j]);
            for (unsigned bits = bits_of(hopes > peak); bits != 0; bits &= bits - 1) {
                const std::size_t tag = j + std::countr_zero(bits);
                survivors.push_back(
                    {static_cast<std::int16_t>(best[tag] - peak), static_cast<Tag>(tag)});
            }
        }
        starts.push_back(static_cast<std::uint32_t>(survivors.size()));

        if (survivors.size() > kTracedAtOnce && survivors.size() == first_live + 1) {
            trace_back(words.subspan(n_traced, t + 1 - n_traced), edge, memory, tags);
            n_traced = t + 1;
            survivors.assign(1, {0, leader});
            starts.assign(1, 1);
            first_live = 0;
        }
    }
    trace_back(words.subspan(n_traced), edge, memory, tags);
}

PK_INLINE void PosTagger::trace_back(std::span<const Word> words, Tag next, Memory& memory,
                                     Tag* tags) const {
    for (std::size_t t = words.size(); t-- > 0;) {
        const std::int8_t* into_next = &given_transitions_[next];
        int best = std::numeric_limits<int>::min();
        for (auto k = memory.survivor_starts[t]; k < memory.survivor_starts[t + 1]; ++k) {
            const auto [lead, tag] = memory.survivors[k];
            const int total = lead + into_next[tag * (n_tags_ + 1)];
            next = total > best ? tag : next;
            best = larger(best, total);
        }
        tags[words[t].token] = next;
    }
}

}  // namespace pk
