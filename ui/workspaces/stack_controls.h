#pragma once

#include "ui/model/document.h"
#include "ui/views/controls.h"

#include <QTimer>

namespace patchlab::ui {

/// A slider for each axis of the document's stack, Play, and the switch for a composite of its channels.
class StackControls : public QWidget {
    Q_OBJECT

public:
    /// Playing waits for each frame until `busy` is false.
    StackControls(Document& document, std::function<bool()> busy);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void refresh();
    void advance();

    Document& document_;
    std::function<bool()> busy_;
    StackAxes axes_;
    QFormLayout* form_;
    std::vector<QSlider*> sliders_;
    QLabel* position_;
    QToolButton* play_;
    QCheckBox* composite_;
    QTimer timer_;
};

} // namespace patchlab::ui
