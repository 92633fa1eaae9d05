#include "core/lexicon/matcher.hpp"

#include "core/common/chunks.hpp"
#include "core/common/errors.hpp"

namespace pk {
namespace {

// In words. These were set by judgement.
constexpr std::size_t kQuestionReach = 3;    // from a term to 吗
constexpr std::size_t kRhetoricalReach = 6;  // from 难道 to a term
constexpr std::size_t kSubjectReach = 5;     // from a subject to its scale
constexpr std::size_t kAsides = 2;           // of those, that are no modifier: 价格比实体店高

constexpr std::uint32_t kShortestRun = 3;  // 好好 is a word of its own, and 好好好 is 好

// Whether nothing follows the word in its clause, but for one mark or particle.
bool ends_clause(std::span<const Word> words, std::size_t i) {
    const auto is_over = [&](std::size_t j) { return j >= words.size() || words[j].opens_clause; };
    if (is_over(i + 1)) return true;
    const Word next = words[i + 1];
    return is_over(i + 2) && next.entry == 0 && next.span.end - next.span.start == 1;
}

}  // namespace

std::vector<std::size_t> text_chunks(const std::vector<Text>& texts) {
    return chunk_bounds(texts.size(), [&](std::size_t i) { return texts[i].size; });
}

Tables Matcher::build(const Segmenter& segmenter, const std::vector<Text>& words,
                      std::vector<EntryRole> roles, std::vector<EntryPair> pairs,
                      ModifierWindow window) {
    require(words.size() <= Dictionary::kMaxValue, "a lexicon may have at most 1,048,575 words");
    require(words.size() == roles.size(), "there must be one role a word");
    Tables tables =
        Dictionary::build(segmenter.folded(words), [](auto places) { return places[0] + 1; });
    roles.insert(roles.begin(), EntryRole{});
    tables["roles"] = to_array(std::move(roles));
    std::ranges::sort(pairs);
    if (!pairs.empty()) tables["pairs"] = to_array(std::move(pairs));
    tables["reach"] = to_array(std::vector{window});
    return tables;
}

Matcher::Matcher(const Segmenter& segmenter, const Tables& tables)
    : segmenter_(segmenter),
      entries_(tables),
      roles_(table<EntryRole>(tables, "roles")),
      window_(table<ModifierWindow>(tables, "reach", 1)[0]) {
    require_intact(!roles_.empty(), "roles");
    if (tables.contains("pairs")) pairs_ = table<EntryPair>(tables, "pairs");
    for (const EntryPair pair : pairs_) require_intact(pair.term < roles_.size(), "pairs");
}

template <class Accepts>
Word Matcher::longest_entry(std::uint32_t start, std::span<const Char> chars,
                            Accepts accepts) const {
    Word found{};
    entries_.match_prefixes(chars.subspan(start), [&](std::size_t length, std::uint32_t entry) {
        const Word word{{start, static_cast<std::uint32_t>(start + length)},
                        entry < roles_.size() ? entry : 0,
                        false};
        if (accepts(word)) found = word;
    });
    return found;
}

// The term as far as it is drawn out, if it begins a run of one character or an emoji's word.
Word Matcher::drawn_out(Word term, Span word, std::span<const Char> chars) const {
    if (!role(term).is(EntryRole::kDrawnOut)) return {};
    const Char first = chars[word.start];
    if (first.kind() == Kind::kEmoji)
        return {{word.start, std::max(word.end, term.span.end)}, term.entry, false};
    // The segmenter may have left the run's first characters in the word before.
    Span run{word.start, word.start};
    while (run.start > 0 && word.start - run.start < kShortestRun &&
           chars[run.start - 1].code() == first.code())
        --run.start;
    while (run.end < chars.size() && chars[run.end].code() == first.code()) ++run.end;
    if (run.end - run.start < kShortestRun || run.end < term.span.end) return {};
    return {{word.start, run.end}, term.entry, false};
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
        bool has_prefix = false;
        const auto is_whole = [&](Word word) {
            has_prefix = true;
            return is_end[word.span.end] != 0;
        };
        Word word = longest_entry(start, chars, is_whole);
        if (word.entry == 0 && has_prefix) {
            const Word modifier = longest_entry(start, chars, [&](Word each) {
                return role(each).modifies() || role(each).is(EntryRole::kSubject);
            });
            if (modifier.entry != 0) word = longest_entry(modifier.span.end, chars, is_whole);
            if (word.entry != 0) add(modifier);
        }
        if (word.entry == 0 && has_prefix) {
            const Word term = longest_entry(
                start, chars, [&](Word each) { return role(each).is(EntryRole::kTerm); });
            if (term.entry != 0) word = longest_entry(term.span.end, chars, is_whole);
            if (role(word).is(EntryRole::kTrailing)) {
                add(term);
            } else {
                word = drawn_out(term, {start, end}, chars);
            }
        }
        add(word.entry != 0 ? word : Word{{start, end}, 0, false});
        if (start < end) add({{start, end}, 0, false});
    }
}

// The pair's term, or 0.
std::uint32_t Matcher::pair_of(Word subject, Word scale) const {
    if (!role(subject).is(EntryRole::kSubject)) return 0;
    const auto pair = std::ranges::lower_bound(pairs_, EntryPair{subject.entry, scale.entry, 0});
    const bool found =
        pair != pairs_.end() && pair->subject == subject.entry && pair->scale == scale.entry;
    return found ? pair->term : 0;
}

// A scale that has a subject becomes their pair's term, and the subject is then no term of its own.
void Matcher::find_pairs(MatchMemory& memory) const {
    std::vector<Word>& words = memory.words;
    memory.paired.clear();
    for (std::uint32_t i = 0; i < words.size() && !pairs_.empty(); ++i) {
        if (!role(words[i]).is(EntryRole::kScale)) continue;
        const auto pairs_with = [&](std::uint32_t subject) {
            const std::uint32_t term = pair_of(words[subject], words[i]);
            if (term == 0) return false;
            words[i].entry = term;
            words[subject].entry = 0;
            memory.paired.emplace_back(i, subject);
            return true;
        };
        const auto follows = [&](std::size_t j) {
            return j < words.size() && !words[j].opens_clause;
        };
        // In 房间有大虫子 the scale speaks of the word after it, so its subject cannot be far.
        const bool is_predicate = ends_clause(words, i) || (i > 0 && role(words[i - 1]).modifies());
        std::size_t asides = is_predicate ? kAsides : 0;
        bool found = false;
        for (std::uint32_t j = i;
             !found && j > 0 && i - j < kSubjectReach && !words[j].opens_clause; --j) {
            found = pairs_with(j - 1);
            if (role(words[j - 1]).modifies()) continue;
            if (role(words[j - 1]).is(EntryRole::kTerm) || asides-- == 0) break;
        }
        // 高性价比, or 很高的性价比
        if (found || !follows(i + 1) || pairs_with(i + 1)) continue;
        const Word next = words[i + 1];
        if (follows(i + 2) && next.entry == 0 && next.span.end - next.span.start == 1)
            pairs_with(i + 2);
    }
}

// A term that is also a degree word, such as 好, is the latter just before a term or a scale.
bool Matcher::is_term(std::span<const Word> words, std::size_t i) const {
    if (!role(words[i]).is(EntryRole::kTerm)) return false;
    if (role(words[i]).degree == 0 || window_.before == 0) return true;
    if (i + 1 == words.size() || words[i + 1].opens_clause) return true;
    const EntryRole next = role(words[i + 1]);
    return next.is(EntryRole::kInterjection) ||
           !(next.is(EntryRole::kTerm) || next.is(EntryRole::kScale));
}

bool Matcher::trails_term(std::span<const Word> words, std::size_t i) const {
    if (i == 0 || i >= words.size() || !role(words[i]).is(EntryRole::kTrailing)) return false;
    if (words[i].opens_clause || !is_term(words, i - 1)) return false;
    return !role(words[i]).is(EntryRole::kClosing) || ends_clause(words, i);
}

bool Matcher::is_asked(std::span<const Word> words, std::size_t i) const {
    for (std::size_t j = i + 1; j < words.size() && j - i <= kQuestionReach; ++j) {
        if (words[j].opens_clause) break;
        if (role(words[j]).is(EntryRole::kQuestion)) return true;
        if (is_term(words, j)) break;
    }
    return false;
}

bool Matcher::is_doubted(std::span<const Word> words, std::size_t i) const {
    for (std::size_t j = i; j > 0 && i - j < kRhetoricalReach && !words[j].opens_clause; --j) {
        if (role(words[j - 1]).is(EntryRole::kRhetorical)) return true;
    }
    return false;
}

// A modifier speaks of the next term of its clause, or else of the last.
Mention Matcher::weigh(std::span<const Word> words, std::uint32_t i) const {
    if (role(words[i]).is(EntryRole::kInterjection)) return {i, 0, words[i].entry, i, 1, 0};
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
        if (is_term(words, j - 1) || is_contrast(words[j - 1])) break;
        if (trails_term(words, j - 1)) break;
        apply(j - 1, effect, true);
        if (role(words[j - 1]).is(EntryRole::kBarrier)) break;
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
        apply(j, effect, j - i <= window_.negating && !trails_term(words, j));
    }
    if (trails_term(words, i + 1)) apply(i + 1, 1, true);

    // 不是很棒吗 says the opposite of its words, and a plain 好吃吗 says nothing.
    const bool asked = is_asked(words, i);
    if (is_doubted(words, i) || (asked && reversal > 0)) {
        reversal = 1 - reversal;
        strength = std::max(strength, 1.0F);
    } else if (asked && strength == 1) {
        strength = 0;
    }
    return {i, 0, words[i].entry, i, strength * (1 - reversal), strength * reversal};
}

void Matcher::read(const Passage& passage, MatchMemory& memory, bool wants_sentences) const {
    const CutText text = cut(passage.text, memory);
    memory.tokens = text.word_ends;
    find_words(text, memory);
    find_pairs(memory);
    memory.sentences.clear();
    if (wants_sentences ||
        std::ranges::any_of(memory.words, [&](Word word) { return is_contrast(word); })) {
        split_sentences(text.chars, memory.sentences);
    }
    std::vector<Mention>& mentions = memory.mentions;
    mentions.clear();
    memory.ends_in_a_turn = false;
    const auto scale = [](Mention& mention, float factor) {
        mention.plain *= factor;
        mention.reversed *= factor;
    };
    std::uint32_t sentence = 0;
    std::size_t unturned = 0;  // the first mention of this sentence since its last contrast
    float stress = 1;
    auto pair = memory.paired.begin();
    for (std::uint32_t i = 0; i < memory.words.size(); ++i) {
        const Word word = memory.words[i];
        if (word.entry == 0) continue;
        for (; sentence + 1 < memory.sentences.size() &&
               word.span.start >= memory.sentences[sentence].span.end;
             ++sentence) {
            unturned = mentions.size();
            stress = 1;
        }
        if (is_contrast(word)) {
            for (; unturned < mentions.size(); ++unturned)
                scale(mentions[unturned], 1 - window_.contrast);
            stress = 1 + window_.contrast;
            memory.ends_in_a_turn = !mentions.empty();
        } else if (is_term(memory.words, i)) {
            mentions.push_back(weigh(memory.words, i));
            mentions.back().sentence = sentence;
            scale(mentions.back(), stress);
            memory.ends_in_a_turn = false;
            while (pair != memory.paired.end() && pair->first < i) ++pair;
            if (pair != memory.paired.end() && pair->first == i)
                mentions.back().subject = pair->second;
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
        const std::uint32_t entry = mention.entry;
        if (memory.seen[entry] != 0) return true;
        memory.seen_entries.push_back(entry);
        memory.seen[entry] = 1;
        return false;
    });
}

Survey Matcher::survey(const std::vector<Text>& texts) const {
    Survey found;
    auto& [sentences, mentions] = found;
    const Scratch<MatchMemory> memory;
    for (std::int64_t i = 0; i < std::ssize(texts); ++i) {
        if (i % 16 == 0) poll_interrupt();
        read(Passage::whole(texts[i]), *memory, true);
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
            const Word subject = memory->words[mention.subject];
            mentions.starts.push_back(std::min(word.span.start, subject.span.start));
            mentions.ends.push_back(std::max(word.span.end, subject.span.end));
            mentions.terms.push_back(word.entry - 1);
            mentions.plain.push_back(mention.plain);
            mentions.reversed.push_back(mention.reversed);
        }
    }
    return found;
}

}  // namespace pk
