#pragma once

#include <QTableWidget>

namespace patchlab::ui {

/// Numbers on the colours of `heatMap`. The cells share out the room, and are empty until they are set.
class HeatTable : public QTableWidget {
    Q_OBJECT

public:
    HeatTable();

    void setLabels(const QStringList& rows, const QStringList& columns);
    /// `heat` is from 0 to 1.
    void setCell(int row, int column, const QString& text, double heat, const QString& tooltip = {});

    [[nodiscard]] QSize minimumSizeHint() const override { return {200, 5 * fontMetrics().height()}; }
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }

signals:
    /// By a click or Enter.
    void chosen(int row, int column);

protected:
    void keyPressEvent(QKeyEvent* event) override;
};

} // namespace patchlab::ui
