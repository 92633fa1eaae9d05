// Units with punctuation inside. Each scanner gives its unit's end, or null if there is none.
#pragma once

#include "core/text/scanning.hpp"

namespace pk {

// 2023-05-18, 2023/5/18, 2023-05, 010-12345678, 14:30, 8:30:05; but not 3-1, 100-200 or 3:1.
// `start` is at a digit.
Cursor date_or_time_end(Cursor start);

// The port, path and query after a host, as in example.com:8443/admin?id=3 or 10.0.0.1/a.
// [start, end) are letters, digits and their connectors.
Cursor address_end(Cursor start, Cursor end);

// Whether a dash is the sign of 气温-5度, and not the range of 5元-8元. `first` begins the text.
bool is_minus_sign(Cursor at, Cursor first);

}  // namespace pk
