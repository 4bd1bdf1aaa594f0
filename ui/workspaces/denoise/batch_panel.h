#pragma once

#include "ui/model/batch_queue.h"
#include "ui/views/controls.h"
#include "ui/views/panel.h"
#include "ui/workspaces/denoise/denoise_output.h"

#include <QCheckBox>

namespace patchlab::ui {

/// The batch queue and where its results go.
class BatchPanel : public Panel {
    Q_OBJECT

public:
    BatchPanel(Document& document, const DenoiseSettings& settings, const DenoiseOutput& output);

    [[nodiscard]] BatchQueue& queue() { return queue_; }

signals:
    /// The user wants to try the settings on this file.
    void fileChosen(const QString& path);

private:
    void start(const QString& folder);
    void refresh();

    const DenoiseSettings& settings_;
    BatchQueue queue_;
    QComboBox* format_;
    QCheckBox* recursive_;
    QCheckBox* oneDictionary_;
    QCheckBox* redo_;
    QPushButton* start_;
    QLabel* summary_;
};

} // namespace patchlab::ui
