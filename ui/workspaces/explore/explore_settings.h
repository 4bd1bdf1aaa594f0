#pragma once

#include "ui/model/document.h"
#include "ui/views/controls.h"

namespace patchlab::ui {

/// The Explore workspace's column of settings.
class ExploreSettings : public Sidebar {
    Q_OBJECT

public:
    ExploreSettings(Document& document, QWidget* maskControls);

    /// One entry for each run that Run would start.
    [[nodiscard]] std::vector<RunSettings> settings() const;

    /// Shows settings such as `settings` gives, all but their noise.
    void adopt(const std::vector<RunSettings>& runs);

signals:
    void changed();
    void runRequested();

private:
    void applyPreset();
    /// Shows the settings for signals or for images, as the document has.
    void suitSource();
    void showLearning(const LearningOptions& options);

    Document& document_;
    bool paperChosen_ = false;
    double sigmaBeforePaper_ = 0;
    NumberBox* sigma_;
    NumberBox* blur_;
    QComboBox* preset_;
    QSpinBox* atoms_;
    QSpinBox* sparsity_;
    QSpinBox* iterations_;
    QSpinBox* patchSize_;
    QSpinBox* patches_;
    QComboBox* start_;
    QComboBox* learner_;
    QCheckBox* prefilter_;
    QCheckBox* whiten_;
    QCheckBox* colour_;
    QCheckBox* spaceTime_;
    QSpinBox* seed_;
    QSpinBox* depth_;
    QComboBox* method_;
    QSpinBox* window_;
    QFormLayout* advanced_ = nullptr;
    std::vector<int> imageRows_;
    std::vector<int> hiddenRows_; ///< Those of them that would be shown for an image.
};

} // namespace patchlab::ui
