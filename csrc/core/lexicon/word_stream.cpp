#include "core/lexicon/word_stream.hpp"

#include "core/common/errors.hpp"
#include "core/text/keys.hpp"

namespace pk {

void WordStream::append(const Matcher& matcher, const std::vector<Text>& texts, int jobs) {
    struct Block {
        std::vector<std::uint64_t> keys;
        std::vector<Span> spans;
        std::vector<std::uint32_t> variants;  // the words that folding changed
        Excerpts excerpts;
        std::vector<std::size_t> ends;
    };
    const auto bounds = text_chunks(texts);
    std::vector<Block> blocks(bounds.size() - 1);
    Tasks tasks(blocks.size(), jobs, [&](std::size_t chunk) {
        const Scratch<MatchMemory> memory;
        Redactor redactor;
        Block block;
        for (std::size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) {
            const CutText text = redactor.redact(matcher.cut(texts[i], *memory));
            matcher.find_words(text, *memory);
            const std::uint32_t offset = block.excerpts.add(texts[i], text);
            for (const Word word : memory->words) {
                const auto [start, end] = word.span;
                const auto length =
                    std::min<std::uint32_t>(end - start, Dictionary::kMaxWordLength);
                const Span span{offset + start, offset + start + length};
                if (block.excerpts.latest_has_variants() && block.excerpts.is_variant(span)) {
                    block.variants.push_back(static_cast<std::uint32_t>(block.spans.size()));
                }
                block.keys.push_back(key_of(&text.chars[start], length));
                block.spans.push_back(span);
            }
            block.ends.push_back(block.keys.size());
        }
        blocks[chunk] = std::move(block);
    });
    for (std::size_t chunk = 0; chunk < blocks.size(); ++chunk) {
        tasks.wait(chunk);
        const Block block = std::move(blocks[chunk]);
        require(ids_.size() + block.keys.size() < INT32_MAX,
                "there are over 2 billion words: count them in shards");
        for (const std::size_t end : block.ends)
            starts_.push_back(static_cast<std::int64_t>(ids_.size() + end));
        for (std::size_t i = 0; i < block.keys.size(); ++i) {
            numbers_.prefetch(block.keys[std::min(i + 16, block.keys.size() - 1)]);
            std::int32_t& number = numbers_[block.keys[i]];
            if (number == 0) {
                spellings_.add_term(block.excerpts, block.spans[i]);
                number = static_cast<std::int32_t>(vocabulary().size());
            }
            ids_.push_back(number - 1);
        }
        for (const std::uint32_t i : block.variants) {
            const std::int32_t id = ids_[ids_.size() - block.keys.size() + i];
            spellings_.add_variant(id, block.excerpts, block.spans[i]);
        }
    }
}

WordList WordStream::usual_spellings() const {
    std::vector<std::int64_t> uses(vocabulary().size());
    for (const std::int32_t id : ids_) ++uses[id];
    return spellings_.usual(uses);
}

NumberedTexts WordStream::release() {
    return {to_array(std::exchange(ids_, {})), to_array(std::exchange(starts_, {0}))};
}

}  // namespace pk
