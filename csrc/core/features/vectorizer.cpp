#include "core/features/vectorizer.hpp"

namespace pk {

Tables Vectorizer::build_vocabulary(const Tables& columns) {
    const auto keys = table<std::uint64_t>(columns, "keys");
    const auto idf = table<float>(columns, "idf", keys.size());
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

std::span<Entry> Vectorizer::row(const Document& document, RowMemory& memory) const {
    const Bag bag = analyzer_.analyze(document, memory.analysis).bag;
    const auto probes = memory.probes.take(bag.keys.size());
    for (std::size_t i = 0; i < probes.size(); ++i) probes[i] = vocabulary_.probe(bag.keys[i]);

    const auto row = memory.row.take(probes.size());
    const auto counts = memory.counts.take(probes.size());
    std::size_t known = 0;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        row[known] = probes[i]->entry;
        counts[known] = bag.counts[i];
        known += static_cast<std::size_t>(matches(*probes[i], bag.keys[i]));
    }
    weighting_.apply(row.first(known), counts.data());
    return row.first(known);
}

Tables Vectorizer::transform(std::span<const Document> documents, int jobs) const {
    const auto bounds = document_chunks(documents);
    return build_matrix(bounds.size() - 1, jobs, [&](std::size_t index, RowBlock& rows) {
        const Scratch<RowMemory> memory;
        for (std::size_t i = bounds[index]; i < bounds[index + 1]; ++i) {
            rows.append(row(documents[i], *memory));
        }
    });
}

Tables Vectorizer::locate(const Document& document) const {
    const Scratch<AnalysisMemory> memory;
    const Analysis analysis = analyzer_.analyze(document, *memory);
    std::vector<std::int64_t> columns, starts, ends;
    for (const Occurrence& occurrence : analysis.occurrences) {
        const VocabularyEntry& found = *vocabulary_.probe(occurrence.key);
        if (!matches(found, occurrence.key)) continue;
        columns.push_back(found.entry.column);
        starts.push_back(occurrence.start);
        ends.push_back(occurrence.start + occurrence.length());
    }
    return {{"word_ends", to_array(std::vector(analysis.words.begin(), analysis.words.end()))},
            {"columns", to_array(std::move(columns))},
            {"starts", to_array(std::move(starts))},
            {"ends", to_array(std::move(ends))}};
}

Tables Vectorizer::columns() const {
    std::vector<std::uint64_t> keys(width_);
    std::vector<float> idf(width_);
    for (const auto& [key, entry] : vocabulary_.records()) {
        if (entry.column >= width_) continue;
        keys[entry.column] = key;
        idf[entry.column] = entry.value;
    }
    return {{"keys", to_array(std::move(keys))}, {"idf", to_array(std::move(idf))}};
}

}  // namespace pk
