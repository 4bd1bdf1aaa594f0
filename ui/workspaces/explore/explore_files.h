#pragma once

#include "ui/model/study_files.h"
#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

class AtomsPanel;

/// What the Explore workspace writes to files and to the clipboard. Saving and exporting need a run.
class ExploreFiles : public QObject {
    Q_OBJECT

public:
    ExploreFiles(Workspace& workspace, const Shell& shell, RunList& runs, const AtomsPanel& atoms);

    void openStudy(const QString& path) { studies_.open(path); }
    [[nodiscard]] const StudyFiles& studies() const { return studies_; }
    void saveStudy() { saveStudyThen({}); }
    /// Calls `proceed` once no pinned run is unsaved, or the user has given those up.
    void askBeforeLosingRuns(const std::function<void()>& proceed);
    /// The same for the lesson's steps.
    void askBeforeLosingSteps(const std::function<void()>& proceed);
    void exportRuns();
    void saveDictionary();
    void exportMosaic();
    void exportAnimation();
    void copyCommandLines();

private:
    void saveStudyThen(const std::function<void()>& proceed);
    /// Such as "peppers-S3", for the selected run.
    [[nodiscard]] QString stem() const;
    /// Says so if the image has no file for a study or a command to name.
    [[nodiscard]] bool imageHasFile() const;

    Workspace& workspace_;
    Shell shell_;
    RunList& runs_;
    const AtomsPanel& atoms_;
    StudyFiles studies_;
};

} // namespace patchlab::ui
