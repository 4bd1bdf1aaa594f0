#pragma once

#include "ui/model/lesson.h"
#include "ui/views/controls.h"
#include "ui/views/lesson_text.h"

#include <QTextBrowser>

namespace patchlab::ui {

/// A step's words, and the buttons that lead through the lesson.
class LessonColumn : public QWidget {
    Q_OBJECT

public:
    explicit LessonColumn(const Lesson& lesson);

    /// Shows the current step's text with these.
    void setNumbers(const Numbers& numbers);
    /// Beside all controls there is no room for a column, and it lies flat to go above them.
    void setFlat(bool flat);

signals:
    /// By −1 or 1, or by 0 to set the current step up again.
    void turnWanted(int by);
    void closeWanted();

private:
    void refresh();

    const Lesson& lesson_;
    QBoxLayout* parts_;
    QBoxLayout* turns_;
    Numbers numbers_;
    QString html_;
    QLabel* count_;
    QLabel* title_;
    QTextBrowser* text_;
    QLabel* dots_;
    QPushButton* back_;
    QPushButton* next_;
};

} // namespace patchlab::ui
