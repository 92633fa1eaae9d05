#include "core/lexicon/matcher.hpp"

#include "core/common/chunks.hpp"
#include "core/common/errors.hpp"

namespace pk {

std::vector<std::size_t> text_chunks(const std::vector<Text>& texts) {
    return chunk_bounds(texts.size(), [&](std::size_t i) { return texts[i].size; });
}

Tables Matcher::build(const Segmenter& segmenter, const std::vector<Text>& words,
                      std::vector<EntryRole> roles, ModifierWindow window) {
    require(words.size() <= Dictionary::kMaxValue, "a lexicon may have at most 1,048,575 words");
    require(words.size() == roles.size(), "there must be one role a word");
    Tables tables =
        Dictionary::build(segmenter.folded(words), [](auto places) { return places[0] + 1; });
    roles.insert(roles.begin(), EntryRole{});
    tables["roles"] = to_array(std::move(roles));
    tables["reach"] = to_array(std::vector{window});
    return tables;
}

Matcher::Matcher(const Segmenter& segmenter, const Tables& tables)
    : segmenter_(segmenter),
      entries_(tables),
      roles_(table<EntryRole>(tables, "roles")),
      window_(table<ModifierWindow>(tables, "reach", 1)[0]) {
    require_intact(!roles_.empty(), "roles");
}

// The longest that ends where a word does. Also finds the longest modifier, wherever that ends.
Word Matcher::longest_entry(std::uint32_t start, const std::uint8_t* is_end,
                            std::span<const Char> chars, Word& modifier) const {
    Word found{};
    entries_.match_prefixes(chars.subspan(start), [&](std::size_t length, std::uint32_t entry) {
        const Word word{{start, static_cast<std::uint32_t>(start + length)},
                        entry < roles_.size() ? entry : 0,
                        false};
        if (is_end[word.span.end] != 0) found = word;
        if (roles_[word.entry].modifies()) modifier = word;
    });
    return found;
}

CutText Matcher::cut(Text text, MatchMemory& memory) const {
    const auto chars = segmenter_.characters().fold(text, memory.cut.chars);
    return {chars, segmenter_.cut(chars, memory.cut), {}};
}

void Matcher::find_words(const CutText& text, MatchMemory& memory) const {
    const auto chars = text.chars;
    const TokenEnds ends = text.word_ends;
    const auto is_end = memory.is_end.take(chars.size() + 1);
    std::ranges::fill(is_end, 0);
    for (const std::uint32_t end : ends) is_end[end] = 1;

    memory.words.clear();
    bool opens = true;
    std::uint32_t start = 0;
    const auto add = [&](Word word) {
        word.opens_clause =
            std::exchange(opens, chars[start].kind() == Kind::kPunctuation && word.entry == 0);
        memory.words.push_back(word);
        start = word.span.end;
    };
    for (const std::uint32_t end : ends) {
        if (end <= start) continue;
        if (chars[start].kind() == Kind::kSpace) {
            // Between Chinese words a space is a pause.
            opens = opens || (end < chars.size() && chars[end].kind() == Kind::kHan);
            start = end;
            continue;
        }
        Word modifier{};
        Word word = longest_entry(start, is_end.data(), chars, modifier);
        if (word.entry == 0 && modifier.entry != 0) {
            Word unused{};
            word = longest_entry(modifier.span.end, is_end.data(), chars, unused);
            if (word.entry != 0) add(modifier);
        }
        add(word.entry != 0 ? word : Word{{start, end}, 0, false});
    }
}

// A term that is also a degree word, such as 好, is the latter just before another term.
bool Matcher::is_term(std::span<const Word> words, std::size_t i) const {
    const EntryRole role = roles_[words[i].entry];
    if (!role.is(EntryRole::kTerm)) return false;
    return role.degree == 0 || window_.before == 0 || i + 1 == words.size() ||
           words[i + 1].opens_clause || !roles_[words[i + 1].entry].is(EntryRole::kTerm);
}

// A modifier speaks of the next term of its clause, or else of the last.
Mention Matcher::weigh(std::span<const Word> words, std::uint32_t i) const {
    float strength = 1;
    float reversal = 0;
    const auto apply = [&](std::size_t j, float effect, bool negates) {
        const EntryRole role = roles_[words[j].entry];
        if (role.is(EntryRole::kNegator)) {
            if (!negates) return;
            if (strength > 1) strength = 0.5;  // 不太好 is milder than 不好
            reversal += effect * (1 - 2 * reversal);
        } else if (role.degree != 0) {
            strength *= 1 + (role.degree - 1) * effect;
        }
    };
    float effect = 1;
    for (std::uint32_t j = i; j > 0 && i - j < window_.before && !words[j].opens_clause; --j) {
        if (is_term(words, j - 1) || roles_[words[j - 1].entry].is(EntryRole::kContrast)) break;
        apply(j - 1, effect, true);
        effect *= window_.decay;
    }
    std::size_t last = i + 1;
    while (last < words.size() && last - i <= window_.after + window_.before &&
           !words[last].opens_clause && !is_term(words, last))
        ++last;
    if (last < words.size() && !words[last].opens_clause && is_term(words, last))
        last -= std::min<std::size_t>(window_.before, last - i - 1);
    effect = 1;
    for (std::size_t j = i + 1; j < last && j - i <= window_.after; ++j, effect *= window_.decay) {
        apply(j, effect, j - i <= window_.negating);
    }
    return {i, 0, strength * (1 - reversal), strength * reversal};
}

void Matcher::read(const Passage& passage, MatchMemory& memory) const {
    const CutText text = cut(passage.text, memory);
    memory.tokens = text.word_ends;
    find_words(text, memory);
    split_sentences(text.chars, memory.sentences);
    std::vector<Mention>& mentions = memory.mentions;
    mentions.clear();
    const auto scale = [](Mention& mention, float factor) {
        mention.plain *= factor;
        mention.reversed *= factor;
    };
    std::uint32_t sentence = 0;
    std::size_t unturned = 0;  // the first mention of this sentence since its last contrast
    float stress = 1;
    for (std::uint32_t i = 0; i < memory.words.size(); ++i) {
        const Word word = memory.words[i];
        if (word.entry == 0) continue;
        for (; sentence + 1 < memory.sentences.size() &&
               word.span.start >= memory.sentences[sentence].span.end;
             ++sentence) {
            unturned = mentions.size();
            stress = 1;
        }
        if (roles_[word.entry].is(EntryRole::kContrast)) {
            for (; unturned < mentions.size(); ++unturned)
                scale(mentions[unturned], 1 - window_.contrast);
            stress = 1 + window_.contrast;
        } else if (is_term(memory.words, i)) {
            mentions.push_back(weigh(memory.words, i));
            mentions.back().sentence = sentence;
            scale(mentions.back(), stress);
        }
    }
    std::erase_if(mentions,
                  [&](Mention each) { return !passage.owns(memory.words[each.word].span.start); });
    if (window_.once != 0) drop_repeats(passage.offset == 0, memory);
}

void Matcher::drop_repeats(bool opens_text, MatchMemory& memory) const {
    if (opens_text) {
        for (const std::uint32_t entry : memory.seen_entries) memory.seen[entry] = 0;
        memory.seen_entries.clear();
    }
    memory.seen.resize(std::max(memory.seen.size(), roles_.size()));
    std::erase_if(memory.mentions, [&](Mention mention) {
        const std::uint32_t entry = memory.words[mention.word].entry;
        if (memory.seen[entry] != 0) return true;
        memory.seen_entries.push_back(entry);
        memory.seen[entry] = 1;
        return false;
    });
}

Owned<double> Matcher::score(const std::vector<Text>& texts, std::span<const float> weights,
                             const LinearScorer* terms, int jobs) const {
    const std::size_t width = weights.size() / (2 * entries());
    require_intact(weights.size() == 2 * width * entries(), "weights");
    require_intact(terms == nullptr || terms->outputs() == width, "terms");
    Owned<double> scores(texts.size() * width);
    const auto bounds = text_chunks(texts);
    parallel_for(bounds.size() - 1, jobs, [&](std::size_t chunk) {
        const Scratch<MatchMemory> memory;
        const Scratch<ScoringMemory> term_memory;
        Document document;
        for (std::size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) {
            double* sums = scores.begin() + i * width;
            std::fill_n(sums, width, 0);
            const std::size_t passages = Passage::count(texts[i]);
            for (std::size_t passage = 0; passage < passages; ++passage) {
                read(Passage::of(texts[i], passage), *memory);
                for (const Mention mention : memory->mentions) {
                    const float* row =
                        weights.data() + 2 * width * memory->words[mention.word].entry;
                    for (std::size_t k = 0; k < width; ++k)
                        sums[k] += mention.plain * row[k] + mention.reversed * row[width + k];
                }
            }
            if (terms == nullptr) continue;
            document.text = texts[i];
            document.ends.clear();
            if (passages == 1) document.ends.assign(memory->tokens.begin(), memory->tokens.end());
            const auto added = terms->score(document, *term_memory).values;
            for (std::size_t k = 0; k < width; ++k) sums[k] += added[k];
        }
    });
    return scores;
}

Survey Matcher::survey(const std::vector<Text>& texts) const {
    Survey found;
    auto& [sentences, mentions] = found;
    const Scratch<MatchMemory> memory;
    for (std::int64_t i = 0; i < std::ssize(texts); ++i) {
        if (i % 16 == 0) poll_interrupt();
        read(Passage::whole(texts[i]), *memory);
        const std::int64_t first_sentence = std::ssize(sentences.texts);
        for (const auto [span, opens_paragraph] : memory->sentences) {
            sentences.texts.push_back(i);
            sentences.starts.push_back(span.start);
            sentences.ends.push_back(span.end);
            sentences.opens_paragraph.push_back(static_cast<std::uint8_t>(opens_paragraph));
        }
        for (const Mention mention : memory->mentions) {
            const Word word = memory->words[mention.word];
            mentions.texts.push_back(i);
            mentions.sentences.push_back(first_sentence + mention.sentence);
            mentions.places.push_back(mention.word);
            mentions.starts.push_back(word.span.start);
            mentions.ends.push_back(word.span.end);
            mentions.terms.push_back(word.entry - 1);
            mentions.plain.push_back(mention.plain);
            mentions.reversed.push_back(mention.reversed);
        }
    }
    return found;
}

}  // namespace pk
