#include "core/lexicon/opinions.hpp"

#include <cmath>
#include <optional>

#include "core/common/errors.hpp"

namespace pk {
namespace {

// These were set by judgement.
constexpr double kLeastLogOdds = 0.5;          // of a side, for a part to count as an opinion
constexpr double kLeastUnlistedLogOdds = 1.5;  // the same, with no mention and no adjective
constexpr double kTurn = 1.5;                  // what 但是 says against the opinion before it
constexpr std::uint32_t kLongestCompound = 4;  // characters: 服务态度
constexpr std::size_t kNegatorReach = 3;       // words

constexpr std::size_t kNowhere = SIZE_MAX;

// Some words of a text: [first, last).
struct Range {
    std::size_t first, last;
};

struct OpinionMemory {
    LexicalMemory scoring;
    PosTagger::Memory tagging;
    std::vector<WordClass> classes;  // of the matcher's words
    std::vector<std::uint8_t> is_mention;
};

// One text, matched and tagged.
class Reading {
  public:
    Reading(const LexicalScorer& polarity, Text text, OpinionMemory& memory)
        : polarity_(polarity),
          text_(text),
          memory_(memory),
          words_(memory.scoring.match.words),
          classes_(memory.classes) {}

    template <class Visit>
    void for_each_part(Visit visit) const {
        for (std::size_t first = 0; first < words_.size();) {
            if (is_pause(first)) {
                ++first;
                continue;
            }
            std::size_t last = first + 1;
            while (last < words_.size() && !words_[last].opens_clause && !is_pause(last)) ++last;
            split({first, last}, visit);
            first = last;
        }
    }

    // `last` is the text's opinion before this part, if it has one.
    std::optional<Opinion> opinion_in(Range part, const Opinion* last) const {
        const auto mentions = mentions_in(part);
        const auto scores = polarity_.score(text_, span_of(part), mentions, memory_.scoring);
        double lead = scores[1] - scores[0];
        const bool turns = last != nullptr && part.first > 0 && is_contrast(part.first - 1);
        if (turns) lead += last->is_positive != 0 ? -kTurn : kTurn;
        if ((scores[2] <= 0 && !turns) || std::abs(lead) < kLeastLogOdds) return std::nullopt;

        const Mention* mention = weightiest(mentions, lead);
        const std::size_t head =
            mention != nullptr ? mention->word : last_of(part, WordClass::kAdjective);
        if (head == kNowhere && !turns && std::abs(lead) < kLeastUnlistedLogOdds)
            return std::nullopt;
        const bool is_pair = mention != nullptr && mention->subject != head;
        const Range aspect =
            is_pair ? Range{mention->subject, mention->subject + 1} : aspect_of(part, head);
        const Range verdict = head == kNowhere ? rest_of(part, aspect) : phrase_of(part, head);
        const auto sureness = static_cast<std::uint32_t>(1000 / (1 + std::exp(-std::abs(lead))));
        const Range whole =
            is_pair ? Range{std::min(part.first, aspect.first), std::max(part.last, aspect.last)}
                    : part;
        return Opinion{
            0, span_of(whole), span_of(aspect), span_of(verdict), lead > 0 ? 1U : 0U, sureness};
    }

  private:
    EntryRole role(std::size_t i) const { return polarity_.matcher().role(words_[i]); }

    bool is_contrast(std::size_t i) const { return polarity_.matcher().is_contrast(words_[i]); }

    bool is_pause(std::size_t i) const {
        return is_contrast(i) || (classes_[i] == WordClass::kPause && words_[i].entry == 0);
    }

    bool is_verdict(std::size_t i) const {
        return memory_.is_mention[i] != 0 || classes_[i] == WordClass::kAdjective;
    }

    bool is_noun(std::size_t i) const {
        const bool names_a_thing =
            classes_[i] == WordClass::kNoun || role(i).is(EntryRole::kSubject);
        return names_a_thing && memory_.is_mention[i] == 0 && !role(i).modifies();
    }

    Span span_of(Range range) const {
        if (range.first == range.last) return {0, 0};
        return {words_[range.first].span.start, words_[range.last - 1].span.end};
    }

    template <class Visit>
    void split(Range clause, Visit visit) const {
        std::size_t last_verdict = clause.last - 1;
        while (last_verdict > clause.first && !is_verdict(last_verdict)) --last_verdict;
        std::size_t first = clause.first;
        bool has_noun = false;
        bool is_whole = false;  // whether a verdict has followed a noun
        for (std::size_t i = clause.first; i < last_verdict; ++i) {
            if (is_noun(i) && is_whole) {
                visit(Range{std::exchange(first, i), i});
                is_whole = false;
            }
            has_noun = has_noun || is_noun(i);
            is_whole = is_whole || (has_noun && is_verdict(i));
        }
        visit(Range{first, clause.last});
    }

    std::span<const Mention> mentions_in(Range part) const {
        const std::vector<Mention>& all = memory_.scoring.match.mentions;
        return {std::ranges::lower_bound(all, part.first, {}, &Mention::word),
                std::ranges::lower_bound(all, part.last, {}, &Mention::word)};
    }

    // Of those that lean the way that `lead` does.
    const Mention* weightiest(std::span<const Mention> mentions, double lead) const {
        const Mention* found = nullptr;
        double most = 0;
        for (const Mention& mention : mentions) {
            const double weight =
                lead * (polarity_.weight(mention, 1) - polarity_.weight(mention, 0));
            if (weight <= most) continue;
            most = weight;
            found = &mention;
        }
        return found;
    }

    std::size_t last_of(Range range, WordClass wanted) const {
        for (std::size_t i = range.last; i-- > range.first;) {
            if (classes_[i] == wanted) return i;
        }
        return kNowhere;
    }

    // The nearest noun before the head, else the first one. With no head, a verb will do.
    Range aspect_of(Range part, std::size_t head) const {
        for (std::size_t i = head == kNowhere ? part.first : head; i-- > part.first;) {
            if (is_noun(i)) return compound(part, i);
        }
        for (std::size_t i = part.first; i < part.last; ++i) {
            const bool is_amount = i > part.first && classes_[i - 1] == WordClass::kNumber;
            if (is_noun(i) && !is_amount) return compound(part, i);
        }
        for (std::size_t i = part.first; i + 1 < part.last && head == kNowhere; ++i) {
            if (classes_[i] == WordClass::kVerb && words_[i].entry == 0) return {i, i + 1};
        }
        return {};
    }

    Range compound(Range part, std::size_t noun) const {
        const auto fits = [&](Range range) {
            return span_of(range).end - span_of(range).start <= kLongestCompound;
        };
        if (noun + 1 < part.last && is_noun(noun + 1) && fits({noun, noun + 2}))
            return {noun, noun + 2};
        if (noun > part.first && is_noun(noun - 1) && fits({noun - 1, noun + 1}))
            return {noun - 1, noun + 1};
        return {noun, noun + 1};
    }

    // The head with its modifiers.
    Range phrase_of(Range part, std::size_t head) const {
        Range phrase{head, head + 1};
        if (role(head).is(EntryRole::kInterjection)) return phrase;
        const std::size_t furthest = head - std::min(kNegatorReach, head - part.first);
        for (std::size_t i = head; i-- > furthest;) {
            if (memory_.is_mention[i] != 0) break;
            const bool adjoins = i + 1 == phrase.first;
            if (role(i).is(EntryRole::kNegator) || (adjoins && role(i).modifies()))
                phrase.first = i;
        }
        if (phrase.last < part.last && role(phrase.last).is(EntryRole::kTrailing)) ++phrase.last;
        return phrase;
    }

    // What follows the aspect; or the whole part, if nothing does.
    Range rest_of(Range part, Range aspect) const {
        std::size_t first = std::max(aspect.last, part.first);
        while (first < part.last && classes_[first] == WordClass::kParticle) ++first;
        return first == part.last ? part : Range{first, part.last};
    }

    const LexicalScorer& polarity_;
    Text text_;
    OpinionMemory& memory_;
    std::span<const Word> words_;
    std::span<const WordClass> classes_;
};

// A word takes the class of the segmenter's word in which it ends. A pair's subject is a noun.
void classify_words(PosTagger::Tags tags, std::span<const WordClass> classes,
                    OpinionMemory& memory) {
    const MatchMemory& match = memory.scoring.match;
    memory.classes.clear();
    std::size_t token = 0;
    for (const Word word : match.words) {
        while (match.tokens[token] < word.span.end) ++token;
        memory.classes.push_back(classes[tags[token]]);
    }
    memory.is_mention.assign(match.words.size(), 0);
    for (const Mention mention : match.mentions) {
        memory.is_mention[mention.word] = 1;
        if (mention.subject != mention.word) memory.classes[mention.subject] = WordClass::kNoun;
    }
}

}  // namespace

OpinionFinder::OpinionFinder(const LexicalScorer& polarity, const PosTagger& tagger,
                             std::span<const std::uint8_t> classes)
    : polarity_(polarity), tagger_(tagger) {
    require(polarity.outputs() == 3, "the scorer must be one of polarity");
    require(classes.size() <= classes_.size(), "there must be one class a tag");
    std::ranges::transform(classes, classes_.begin(), [](auto each) { return WordClass{each}; });
}

Owned<Opinion> OpinionFinder::find(const std::vector<Text>& texts, int jobs) const {
    const auto bounds = text_chunks(texts);
    std::vector<std::vector<Opinion>> found(bounds.size() - 1);
    parallel_for(found.size(), jobs, [&](std::size_t chunk) {
        const Scratch<OpinionMemory> memory;
        for (std::size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) {
            polarity_.matcher().read(Passage::whole(texts[i]), memory->scoring.match);
            const TokenEnds tokens = memory->scoring.match.tokens;
            classify_words(tagger_.tag(texts[i], tokens, memory->tagging), classes_, *memory);
            const Reading reading(polarity_, texts[i], *memory);
            reading.for_each_part([&](Range part) {
                const bool has_last = !found[chunk].empty() && found[chunk].back().text == i;
                if (auto opinion =
                        reading.opinion_in(part, has_last ? &found[chunk].back() : nullptr)) {
                    opinion->text = static_cast<std::uint32_t>(i);
                    found[chunk].push_back(*opinion);
                }
            });
        }
    });
    std::size_t total = 0;
    for (const auto& some : found) total += some.size();
    Owned<Opinion> all(total);
    Opinion* out = all.begin();
    for (const auto& some : found) out = std::ranges::copy(some, out).out;
    return all;
}

}  // namespace pk
