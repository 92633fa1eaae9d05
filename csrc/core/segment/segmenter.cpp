#include "core/segment/segmenter.hpp"

#include "core/common/chunks.hpp"
#include "core/common/errors.hpp"

namespace pk {
namespace {

class WhitespaceTagger final : public Tagger {
  public:
    void tag(Units units, std::span<const FixedWord> fixed,
             std::span<std::uint8_t> is_last) const override {
        for (std::size_t i = 0; i < is_last.size(); ++i) {
            const Symbol* symbol = &units.symbols[i];
            is_last[i] = static_cast<std::uint8_t>(symbol[0] == kGap || symbol[1] == kGap);
        }
        for (const auto [first, last] : fixed) {
            if (first > 0) is_last[first - 1] = 1;
            std::fill(&is_last[first], &is_last[last - 1], 0);
            is_last[last - 1] = 1;
        }
    }
};

}  // namespace

std::shared_ptr<const Tagger> whitespace_tagger() { return std::make_shared<WhitespaceTagger>(); }

Segmenter::Segmenter(const Tables& tables, std::shared_ptr<const Tagger> tagger,
                     const Tables& user_words)
    : characters_(tables), tagger_(std::move(tagger)) {
    if (!user_words.empty()) user_words_.emplace(user_words);
}

TokenEnds Segmenter::cut(std::span<const Char> chars, CutMemory& memory) const {
    if (chars.empty()) return {};
    const Units units = memory.units.split(chars, characters_.unit_rules());
    const auto is_last = memory.is_last.take(units.symbols.size());
    if (user_words_) {
        user_words_->tag(*tagger_, units, memory.user_words, is_last);
    } else {
        tagger_->tag(units, {}, is_last);
    }

    const auto ends = memory.ends.take(is_last.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < is_last.size(); ++i) {
        ends[count] = units.ends[i];
        count += is_last[i];
    }
    return ends.first(count);
}

Tables Segmenter::add_user_words(const std::vector<Text>& words, bool force) const {
    return UserWords::build(user_words_ ? &*user_words_ : nullptr, folded(words), force);
}

bool Segmenter::knows(Text word) const {
    const Scratch<CutMemory> memory;
    const auto chars = characters_.fold(word, memory->chars);
    if (chars.empty()) return false;
    return (user_words_ && user_words_->contains(chars)) || tagger_->knows(chars);
}

double Segmenter::confidence(Text text, std::size_t start, std::size_t end) const {
    require(start < end && end <= text.size, "the word must lie inside the text");
    const Scratch<CutMemory> memory;
    const Units units = split(text, *memory);
    const auto unit_at = [&](std::size_t place) -> std::size_t {
        return std::ranges::upper_bound(units.ends, place) - units.ends.begin();
    };
    return tagger_->confidence(units.symbols, {unit_at(start), unit_at(end - 1) + 1});
}

CorpusUnits Segmenter::units(const std::vector<Text>& texts) const {
    std::vector<Symbol> symbols;
    std::vector<std::uint32_t> ends;
    std::vector<std::int64_t> counts;
    CutMemory memory;
    for (const Text text : texts) {
        const Units units = split(text, memory);
        symbols.insert(symbols.end(), units.symbols.begin(), units.symbols.end());
        ends.insert(ends.end(), units.ends.begin(), units.ends.end());
        counts.push_back(std::ssize(units.ends));
    }
    return {to_array(std::move(symbols)), to_array(std::move(ends)), to_array(std::move(counts))};
}

BatchCutter::BatchCutter(const Segmenter& segmenter, std::vector<Text> texts, int jobs)
    : texts_(std::move(texts)),
      bounds_(chunk_bounds(texts_.size(), [this](std::size_t i) { return texts_[i].size; })),
      chunks_(bounds_.size() - 1),
      tasks_(chunks_.size(), jobs, [this, &segmenter](std::size_t index) {
          const Scratch<CutMemory> memory;
          Chunk chunk;
          for (std::size_t text = bounds_[index]; text < bounds_[index + 1]; ++text) {
              const TokenEnds ends = segmenter.cut(texts_[text], *memory);
              chunk.ends.insert(chunk.ends.end(), ends.begin(), ends.end());
              chunk.starts.push_back(chunk.ends.size());
          }
          chunks_[index] = std::move(chunk);
      }) {}

std::size_t BatchCutter::advance() {
    if (ready_ > 0) chunks_[ready_ - 1] = {};
    tasks_.wait(ready_);
    return bounds_[++ready_];
}

TokenEnds BatchCutter::ends(std::size_t text) const {
    const Chunk& chunk = chunks_[ready_ - 1];
    const std::size_t* start = &chunk.starts[text - bounds_[ready_ - 1]];
    return TokenEnds(chunk.ends).subspan(start[0], start[1] - start[0]);
}

}  // namespace pk
