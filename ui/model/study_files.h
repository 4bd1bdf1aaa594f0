#pragma once

#include "ui/model/lesson.h"
#include "ui/model/run_list.h"
#include "ui/model/saver.h"

namespace patchlab::ui {

/// Moves the document's image, its runs and the lesson to and from study files.
class StudyFiles : public QObject {
    Q_OBJECT

public:
    StudyFiles(Document& document, RunList& runs, Lesson& lesson) : document_(document), runs_(runs), lesson_(lesson) {}

    /// If anything fails, the document and the runs stay as they are. `image` replaces the path in the study.
    void open(const QString& study, const QString& image = {});
    /// Writes the runs and the steps as they are now.
    [[nodiscard]] Saver::Writer writer(bool withRuns = true) const;

signals:
    void opened(bool withRuns);
    /// The study's image has moved or changed.
    void imageMissing(const QString& study, const QString& explanation);

private:
    Document& document_;
    RunList& runs_;
    Lesson& lesson_;
};

} // namespace patchlab::ui
