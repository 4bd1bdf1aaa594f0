#pragma once

#include "ui/views/controls.h"

namespace patchlab::ui {

class MainWindow;

/// The steps of the manual's lesson, one at a time, each with a button that sets the window up for it.
class LessonBar : public QWidget {
    Q_OBJECT

public:
    explicit LessonBar(MainWindow& window);

private:
    void turnTo(int step);
    void setUp();

    MainWindow& window_;
    QStringList sections_; ///< Each is a title line and its text, in Markdown.
    int step_ = 0;
    QLabel* title_;
    QLabel* text_;
    QPushButton* back_;
    QPushButton* next_;
};

} // namespace patchlab::ui
