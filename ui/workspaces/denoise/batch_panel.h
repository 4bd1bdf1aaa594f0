#pragma once

#include "ui/model/batch_queue.h"
#include "ui/views/controls.h"
#include "ui/views/panel.h"

#include <QCheckBox>

namespace patchlab::ui {

/// The batch queue and where its results go.
class BatchPanel : public Panel {
    Q_OBJECT

public:
    /// `options` gives the settings at the moment that the batch starts.
    explicit BatchPanel(std::function<BatchOptions()> options);

    [[nodiscard]] BatchQueue& queue() { return queue_; }

signals:
    /// The user wants to try the settings on this file.
    void fileChosen(const QString& path);

private:
    void start(const QString& folder);
    void refresh();

    std::function<BatchOptions()> options_;
    BatchQueue queue_;
    QComboBox* format_;
    QCheckBox* recursive_;
    QCheckBox* oneDictionary_;
    QPushButton* start_;
    QLabel* summary_;
};

} // namespace patchlab::ui
