#include "core/features/vectorizer.hpp"

#include <numeric>

#include "core/common/errors.hpp"
#include "core/common/tally.hpp"

namespace pk {
namespace {

std::uint64_t key_of_column(std::uint32_t column) { return mix(std::uint64_t{column} + 1); }

void keep_heaviest(std::vector<WeighedWord>& words, std::size_t top) {
    const auto kept = words.begin() + static_cast<std::ptrdiff_t>(std::min(top, words.size()));
    std::ranges::partial_sort(words, kept, {}, [](const WeighedWord& word) {
        return std::pair(-std::abs(word.weight), word.span.start);
    });
    words.erase(kept, words.end());
}

}  // namespace

Tables Vectorizer::build_vocabulary(std::span<const std::uint64_t> keys,
                                    std::span<const float> idf) {
    require(keys.size() == idf.size(), "there must be one idf a key");
    std::vector<VocabularyEntry> entries;
    entries.reserve(keys.size());
    for (std::uint32_t column = 0; column < keys.size(); ++column) {
        entries.push_back({keys[column], {column, idf[column]}});
    }
    Tables tables;
    PerfectHash::build<VocabularyEntry>(tables, "vocabulary", keys, entries, {0, {UINT32_MAX, 0}});
    return tables;
}

Vectorizer::Vectorizer(const Analyzer& analyzer, Weighting weighting, const Tables& vocabulary,
                       std::size_t width)
    : analyzer_(analyzer),
      weighting_(weighting),
      vocabulary_(vocabulary, "vocabulary"),
      width_(width) {
    require_intact(width <= vocabulary_.records().size(), "vocabulary");
}

Vectorizer::KnownTerms Vectorizer::known_terms(const Document& document, std::size_t passage,
                                               RowMemory& memory, VectorSum dense) const {
    Analysis analysis = analyzer_.analyze(document, passage, memory.analysis);
    const Bag bag = count_terms(analysis, memory.analysis);
    const auto probes = memory.probes.take(bag.keys.size());
    for (std::size_t i = 0; i < probes.size(); ++i) probes[i] = vocabulary_.probe(bag.keys[i]);
    if (dense.vectors != nullptr) dense.vectors->add(analysis.passage, analysis.cut, dense.sum);

    const auto row = memory.row.take(probes.size());
    const auto counts = memory.counts.take(probes.size());
    std::size_t known = 0;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        row[known] = probes[i]->entry;
        counts[known] = bag.counts[i];
        known += static_cast<std::size_t>(matches(*probes[i], bag.keys[i]));
    }
    return {row.first(known), counts.first(known)};
}

Vectorizer::KnownTerms Vectorizer::known_terms(const Document& document, RowMemory& memory,
                                               VectorSum dense) const {
    const std::size_t passages = Passage::count(document.text);
    if (passages == 1) return known_terms(document, 0, memory, dense);

    Tally tally;
    std::vector<Entry> entries;
    for (std::size_t passage = 0; passage < passages; ++passage) {
        const KnownTerms part = known_terms(document, passage, memory, dense);
        for (std::size_t i = 0; i < part.entries.size(); ++i) {
            const Entry entry = part.entries[i];
            if (tally.add(key_of_column(entry.column), part.counts[i])) entries.push_back(entry);
        }
    }
    const KnownTerms whole{memory.row.take(entries.size()), memory.counts.take(entries.size())};
    std::ranges::copy(entries, whole.entries.begin());
    std::ranges::copy(tally.counts(), whole.counts.begin());
    return whole;
}

std::span<Entry> Vectorizer::row(const Document& document, RowMemory& memory,
                                 VectorSum dense) const {
    const auto [entries, counts] = known_terms(document, memory, dense);
    weighting_.apply(entries, counts.data());
    return entries;
}

OwnedCsr<float> Vectorizer::transform(std::span<const Document> documents, int jobs) const {
    const auto bounds = document_chunks(documents);
    return build_matrix(bounds.size() - 1, jobs, [&](std::size_t index, RowBlock& rows) {
        const Scratch<RowMemory> memory;
        for (std::size_t i = bounds[index]; i < bounds[index + 1]; ++i) {
            rows.append(row(documents[i], *memory));
        }
    });
}

std::vector<WeighedWord> Vectorizer::weigh_words(const Document& document,
                                                 std::span<const std::int32_t> columns,
                                                 std::span<const double> weights,
                                                 const WordWeigher& more, std::size_t top) const {
    require(columns.size() == weights.size(), "there must be one weight a column");
    const Scratch<RowMemory> memory;
    KeyMap<double> shares(columns.size());  // of one occurrence
    for (std::size_t i = 0; i < columns.size(); ++i) shares[key_of_column(columns[i])] = weights[i];
    const auto [entries, counts] = known_terms(document, *memory, {});
    for (std::size_t i = 0; i < entries.size(); ++i) {
        shares[key_of_column(entries[i].column)] /= counts[i];
    }

    std::vector<WeighedWord> words;
    std::vector<double> by_character;
    for (std::size_t passage = 0; passage < Passage::count(document.text); ++passage) {
        const Analysis analysis = analyzer_.analyze(document, passage, memory->analysis);
        by_character.assign(analysis.cut.chars.size(), 0);
        for (const Occurrence& occurrence : analysis.occurrences) {
            const VocabularyEntry& found = *vocabulary_.probe(occurrence.key);
            if (!matches(found, occurrence.key)) continue;
            const double share = shares.find(key_of_column(found.entry.column));
            for (std::uint32_t i = occurrence.start; i < occurrence.span().end; ++i) {
                by_character[i] += share / occurrence.length();
            }
        }
        const auto in_text = [&](std::uint32_t place) {
            return analysis.passage.offset + analysis.cut.origin(place);
        };
        std::uint32_t start = 0;
        for (const std::uint32_t end : analysis.cut.word_ends) {
            double sum = std::reduce(&by_character[start], by_character.data() + end);
            if (more) sum += more(analysis.cut.chars.subspan(start, end - start));
            if (std::abs(sum) > 0 && analysis.owns(start)) {
                words.push_back({{in_text(start), in_text(end)}, sum});
            }
            start = end;
        }
        if (words.size() / 2 > top) keep_heaviest(words, top);
    }
    keep_heaviest(words, top);
    return words;
}

VocabularyColumns Vectorizer::columns() const {
    std::vector<std::uint64_t> keys(width_);
    std::vector<float> idf(width_);
    for (const auto& [key, entry] : vocabulary_.records()) {
        if (entry.column >= width_) continue;
        keys[entry.column] = key;
        idf[entry.column] = entry.value;
    }
    return {to_array(std::move(keys)), to_array(std::move(idf))};
}

}  // namespace pk
