cdef extern from "core/classify/linear_model.hpp" namespace "pk" nogil:
    const size_t kWeightPadding "pk::LinearModel::kPadding"

    cdef cppclass PredictionMemory:
        pass

    cdef cppclass Probabilities "std::span<const double>":
        size_t size()
        double operator[](size_t)

    cdef cppclass CLinearModel "pk::LinearModel":
        CLinearModel(const CVectorizer&, const Tables&) except +translate
        Probabilities predict(const Document&, cbool, PredictionMemory&) except +translate
        Tables predict_batch "predict"(const vector[Document]&, cbool, int) except +translate
        Tables likeliest(const vector[Document]&, int) except +translate


WEIGHT_PADDING = kWeightPadding


@cython.final
cdef class LinearModel:
    cdef unique_ptr[CLinearModel] core
    cdef Vectorizer vectorizer
    cdef Borrowed tables
    cdef tuple labels

    def __cinit__(self, Vectorizer vectorizer not None, dict tables, tuple labels not None):
        self.vectorizer, self.tables, self.labels = vectorizer, Borrowed(tables), labels
        self.core.reset(new CLinearModel(deref(vectorizer.core), self.tables.tables))

    cdef Probabilities answer(self, text, bint raw, PredictionMemory& memory) except *:
        cdef Document document
        text = read_document(text, document)
        if document.text.size < LONG_TEXT:
            return deref(self.core).predict(document, raw, memory)
        with nogil:
            return deref(self.core).predict(document, raw, memory)

    def first_score(self, text, /):
        cdef Scratch[PredictionMemory] memory
        return self.answer(text, True, deref(memory))[0]

    def predict_one(self, text, /):
        cdef Scratch[PredictionMemory] memory
        cdef Probabilities probabilities = self.answer(text, False, deref(memory))
        cdef size_t c, best = 0
        for c in range(probabilities.size()):
            if probabilities[c] > probabilities[best]:
                best = c
        return self.labels[best], probabilities[best]

    def predict_batch(self, texts, bint raw, n_jobs):
        cdef Documents documents = Documents(texts)
        cdef int jobs = thread_count(n_jobs)
        cdef Tables result
        with nogil:
            result = deref(self.core).predict_batch(documents.items, raw, jobs)
        return from_tables(result)["values"]

    def likeliest(self, texts, n_jobs):
        cdef Documents documents = Documents(texts)
        cdef int jobs = thread_count(n_jobs)
        cdef Tables result
        with nogil:
            result = deref(self.core).likeliest(documents.items, jobs)
        return from_tables(result)
