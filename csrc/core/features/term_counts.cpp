#include "core/features/term_counts.hpp"

#include "core/common/errors.hpp"

#include "core/common/errors.hpp"
#include "core/common/tally.hpp"

namespace pk {

void TermCounts::Unnumbered::add(const Analysis& analysis, std::span<const std::uint32_t> chosen) {
    const std::uint32_t offset = excerpts.add(analysis.passage.text, analysis.cut);
    const std::size_t first = samples.size();
    for (const std::uint32_t sample : chosen) {
        samples.push_back(analysis.occurrences[sample]);
        samples.back().start += offset;
    }
    if (!excerpts.latest_has_variants()) return;
    for (auto i = static_cast<std::uint32_t>(first); i < samples.size(); ++i) {
        if (excerpts.is_variant(samples[i].span())) variants.push_back(i);
    }
}

void TermCounts::read(const Analyzer& analyzer, const Document& document, AnalysisMemory& memory,
                      Block& block, Unnumbered& found) {
    const std::size_t passages = Passage::count(document.text);
    if (passages == 1) {
        Analysis analysis = analyzer.analyze(document, 0, memory);
        const Bag bag = count_terms(analysis, memory);
        found.add(analysis, bag.samples);
        block.counts.insert(block.counts.end(), bag.counts.begin(), bag.counts.end());
    } else {
        Tally tally;
        for (std::size_t passage = 0; passage < passages; ++passage) {
            Analysis analysis = analyzer.analyze(document, passage, memory);
            const Bag bag = count_terms(analysis, memory);
            std::vector<std::uint32_t> first_seen;
            for (std::size_t i = 0; i < bag.keys.size(); ++i) {
                if (tally.add(bag.keys[i], bag.counts[i])) first_seen.push_back(bag.samples[i]);
            }
            found.add(analysis, first_seen);
        }
        block.counts.insert(block.counts.end(), tally.counts().begin(), tally.counts().end());
    }
    block.starts.push_back(block.counts.size());
}

// Threads analyse; the caller alone numbers terms, in order, so the result ignores `jobs`.
TermCounts::TermCounts(const Analyzer& analyzer, std::span<const Document> documents, int jobs) {
    const auto bounds = document_chunks(documents);
    blocks_.resize(bounds.size() - 1);
    std::vector<Unnumbered> unnumbered(blocks_.size());
    Tasks tasks(blocks_.size(), jobs, [&](std::size_t index) {
        const Scratch<AnalysisMemory> memory;
        Block block;
        Unnumbered found;
        for (std::size_t i = bounds[index]; i < bounds[index + 1]; ++i) {
            read(analyzer, documents[i], *memory, block, found);
        }
        block.counts.shrink_to_fit();
        blocks_[index] = std::move(block);
        unnumbered[index] = std::move(found);
    });
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
        tasks.wait(index);
        number_terms(unnumbered[index], blocks_[index]);
        unnumbered[index] = {};
    }
}

void TermCounts::number_terms(const Unnumbered& found, Block& block) {
    constexpr std::size_t kAhead = 24;
    block.terms.resize(found.samples.size());
    for (std::size_t i = 0; i < found.samples.size(); ++i) {
        if (i + kAhead < found.samples.size()) known_.prefetch(found.samples[i + kAhead].key);
        const Occurrence& sample = found.samples[i];
        Term& term = known_[sample.key];
        if (term.documents == 0) {
            require(flags_.size() < INT32_MAX / 2, "the corpus has over a billion distinct terms");
            term.number = static_cast<std::uint32_t>(flags_.size());
            flags_.push_back(sample.flags());
            spellings_.add_term(found.excerpts, sample.span());
        }
        ++term.documents;
        block.terms[i] = term.number;
    }
    for (const std::uint32_t i : found.variants) {
        spellings_.add_variant(block.terms[i], found.excerpts, found.samples[i].span());
    }
}

CountedTerms TermCounts::terms() const {
    const Owned<std::uint64_t> keys(flags_.size());
    const Owned<std::int64_t> documents(flags_.size());
    for (const auto [key, term] : known_.slots()) {
        if (term.documents == 0) continue;
        keys[term.number] = key;
        documents[term.number] = term.documents;
    }
    WordList spelt = spellings_.usual({documents.begin(), flags_.size()});
    std::vector<std::int64_t> ends(spelt.starts.begin() + 1, spelt.starts.end());
    return {keys, documents, to_array(flags_), to_array(std::move(spelt.codes)),
            to_array(std::move(ends))};
}

OwnedCsr<float> TermCounts::matrix(std::span<const std::int32_t> columns,
                                   std::span<const float> idf, Weighting weighting,
                                   int jobs) const {
    require(columns.size() == flags_.size(), "there must be one column a term");
    std::vector<Entry> entries;  // by term, so that one read gives both
    for (const std::int32_t column : columns) {
        require(column < std::ssize(idf), "a column has no idf");
        entries.push_back({static_cast<std::uint32_t>(column), column < 0 ? 0 : idf[column]});
    }
    return build_matrix(blocks_.size(), jobs, [&](std::size_t index, RowBlock& rows) {
        const Block& block = blocks_[index];
        Buffer<Entry> row_buffer;
        Buffer<std::uint32_t> count_buffer;
        for (std::size_t i = 1; i < block.starts.size(); ++i) {
            const auto row = row_buffer.take(block.starts[i] - block.starts[i - 1]);
            const auto counts = count_buffer.take(row.size());
            for (std::size_t k = 0; k < row.size(); ++k) {
                row[k] = entries[block.terms[block.starts[i - 1] + k]];
            }
            std::size_t kept = 0;
            for (std::size_t k = 0; k < row.size(); ++k) {
                const Entry entry = row[kept] = row[k];
                counts[kept] = block.counts[block.starts[i - 1] + k];
                kept += entry.column <= INT32_MAX ? 1 : 0;
            }
            weighting.apply(row.first(kept), counts.data());
            rows.append(row.first(kept));
        }
    });
}

}  // namespace pk
