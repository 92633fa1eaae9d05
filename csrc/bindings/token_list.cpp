#include "bindings/token_list.hpp"

#include "core/common/perfect_hash.hpp"
#include "core/common/simd.hpp"

namespace pk {
namespace {

// A word's key is its up to four 16-bit code points, the last one highest and never NUL.
constexpr std::uint64_t kUncacheable = 0;

struct Cached {
    std::uint64_t key = kUncacheable;
    PyObject* word = nullptr;
};

constexpr int kCacheBits = 16;
using Cache = std::array<Cached, std::size_t{1} << kCacheBits>;

#ifdef Py_GIL_DISABLED

// Each thread has its own, so that threads share no lock and no string's count of references.
// Python frees it with the thread's state. Null, with an exception set, if it cannot be made.
Cache* own_cache() {
    static constexpr const char* kName = "pykernel.strings";
    static PyObject* const key = PyUnicode_InternFromString(kName);
    PyObject* state = PyThreadState_GetDict();
    if (key == nullptr || state == nullptr) return reinterpret_cast<Cache*>(PyErr_NoMemory());
    if (PyObject* kept = PyDict_GetItem(state, key))
        return static_cast<Cache*>(PyCapsule_GetPointer(kept, kName));

    auto* cache = static_cast<Cache*>(PyMem_RawCalloc(1, sizeof(Cache)));
    if (cache == nullptr) return reinterpret_cast<Cache*>(PyErr_NoMemory());
    PyObject* capsule = PyCapsule_New(cache, kName, [](PyObject* owner) {
        auto* ended = static_cast<Cache*>(PyCapsule_GetPointer(owner, kName));
        for (const Cached slot : *ended) Py_XDECREF(slot.word);
        PyMem_RawFree(ended);
    });
    const bool is_kept = capsule != nullptr && PyDict_SetItem(state, key, capsule) == 0;
    Py_XDECREF(capsule);
    return is_kept ? cache : nullptr;
}

#else

Cache* own_cache() {
    static Cache cache;
    return &cache;
}

#endif

std::size_t place_of(std::uint64_t key) { return scramble(key ^ key >> 31) >> (64 - kCacheBits); }

template <class Code>
std::uint64_t key_of(const Code* codes, Span span) {
    const auto [start, end] = span;
    const std::uint32_t length = end - start;
    if (length == 0 || length > 4) return kUncacheable;
    std::uint64_t key = 0;
    if (sizeof(Code) == 2 && end >= 4) {
        key = load<std::uint64_t>(codes + end - 4) >> (64 - 16 * length);
    } else {
        for (std::uint32_t i = end; i > start; --i) {
            if (std::uint32_t{codes[i - 1]} > 0xFFFF) return kUncacheable;
            key = key << 16 | codes[i - 1];
        }
    }
    return codes[end - 1] != 0 ? key : kUncacheable;
}

// Three passes over a run of words, so that their cache misses overlap.
template <class Code, class SpanOf>
bool fill(PyObject* list, PyObject* text, const Code* codes, SpanOf span_of) {
    constexpr std::size_t kRun = 64;
    Cache* cache = own_cache();
    if (cache == nullptr) return false;
    const std::size_t size = PyList_GET_SIZE(list);
    for (std::size_t first = 0; first < size; first += kRun) {
        const std::size_t count = std::min(kRun, size - first);
        std::uint64_t keys[kRun];
        Cached* slots[kRun];
        for (std::size_t i = 0; i < count; ++i) {
            keys[i] = key_of(codes, span_of(first + i));
            slots[i] = &(*cache)[place_of(keys[i])];
            __builtin_prefetch(slots[i]);
        }
        for (std::size_t i = 0; i < count; ++i) __builtin_prefetch(slots[i]->word, 1);
        for (std::size_t i = 0; i < count; ++i) {
            Cached& slot = *slots[i];
            PyObject* word = slot.word;
            if (slot.key == keys[i] && keys[i] != kUncacheable) {
                Py_INCREF(word);
            } else {
                word = PyUnicode_Substring(text, span_of(first + i).start, span_of(first + i).end);
                if (word == nullptr) return false;
                if (keys[i] != kUncacheable) {
                    Py_XDECREF(slot.word);
                    slot = {keys[i], Py_NewRef(word)};
                }
            }
            PyList_SET_ITEM(list, first + i, word);
        }
    }
    return true;
}

template <class SpanOf>
PyObject* make_list(PyObject* text, std::size_t size, SpanOf span_of) {
    PyObject* list = PyList_New(static_cast<Py_ssize_t>(size));
    if (list == nullptr) return nullptr;
    const Text chars{PyUnicode_DATA(text), 0, static_cast<int>(PyUnicode_KIND(text))};
    if (!chars.read([&](auto codes) { return fill(list, text, codes.data(), span_of); }))
        Py_CLEAR(list);
    return list;
}

}  // namespace

PyObject* token_list(PyObject* text, TokenEnds ends) {
    return make_list(text, ends.size(),
                     [=](std::size_t i) { return Span{i > 0 ? ends[i - 1] : 0, ends[i]}; });
}

PyObject* tagged_list(PyObject* text, TokenEnds ends, std::span<const std::uint8_t> tags,
                      PyObject* names) {
    PyObject* list = token_list(text, ends);
    for (std::size_t i = 0; list != nullptr && i < tags.size(); ++i) {
        PyObject* pair = PyTuple_New(2);
        if (pair == nullptr) {
            Py_CLEAR(list);
            break;
        }
        PyTuple_SET_ITEM(pair, 0, PyList_GET_ITEM(list, i));
        PyTuple_SET_ITEM(pair, 1, Py_NewRef(PyTuple_GET_ITEM(names, tags[i])));
        PyObject_GC_UnTrack(pair);  // two strings make no cycle
        PyList_SET_ITEM(list, i, pair);
    }
    return list;
}

PyObject* span_list(PyObject* text, std::span<const Span> spans) {
    return make_list(text, spans.size(), [=](std::size_t i) { return spans[i]; });
}

void append_line(std::vector<std::uint32_t>& codes, Text text, TokenEnds ends) {
    const std::size_t first = codes.size();
    codes.resize(first + text.size + ends.size() + 1);
    std::uint32_t* out = &codes[first];
    text.read([&](auto chars) {
        std::uint32_t at = 0;
        for (const std::uint32_t end : ends) {
            const auto token = chars.subspan(at, end - at);
            at = end;
            if (std::ranges::all_of(token, [](Py_UCS4 code) { return Py_UNICODE_ISSPACE(code); }))
                continue;
            for (const auto code : token) *out++ = code;
            *out++ = ' ';
        }
    });
    codes.resize(std::max<std::size_t>(out - codes.data(), first + 1));
    codes.back() = '\n';
}

}  // namespace pk
