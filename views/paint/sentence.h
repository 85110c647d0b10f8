// A step's title and reason, with its names marked as they are in the diagrams.
#pragma once

#include "views/diagram/moment.h"
#include "views/paint/flow.h"

namespace passlab::views {

enum class SentencePart : std::uint8_t { Both, Title, Reason };

/// In the largest type, up to `pixels`, that fits `size`. The flow starts at the origin.
Flow sentenceOf(const Moment& moment, Notation notation, const Theme& theme, QSizeF size,
                int pixels, SentencePart part = SentencePart::Both);

} // namespace passlab::views
