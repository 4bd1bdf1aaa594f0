#pragma once

#include "ui/views/figure.h"

#include <QTableWidget>

namespace patchlab::ui {

/// Numbers on the colours of `heatMap`. The cells share out the room, and are empty until they are set.
class HeatTable : public QTableWidget, public Printable {
    Q_OBJECT

public:
    /// `values` gives them with all their digits, as CSV.
    HeatTable(QString title, std::function<std::string()> values);

    [[nodiscard]] std::vector<Figure> figures() const override;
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

private:
    QString title_;
    std::function<std::string()> values_;
};

} // namespace patchlab::ui
