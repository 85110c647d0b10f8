// A pop-up list that narrows as the user types.
#pragma once

#include <QStringList>
#include <QWidget>

#include <functional>

namespace passlab::views {

/// Opens under `anchor`, and calls `picked` with an index into `items` unless it is dismissed.
void pick(QWidget& anchor, const QString& prompt, const QStringList& items, int current,
          const std::function<void(int)>& picked);

} // namespace passlab::views
