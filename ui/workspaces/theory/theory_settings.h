#pragma once

#include "core/learning/recovery.h"
#include "ui/views/controls.h"
#include "ui/views/message_bar.h"

namespace patchlab::ui {

/// The settings of a recovery, for one run and for the phase diagram.
class TheorySettings : public Sidebar {
    Q_OBJECT

public:
    TheorySettings();

    /// One entry for each chosen variant of ITKrM. All have the same signals and the same start.
    [[nodiscard]] std::vector<RecoveryOptions> variants() const;
    /// The same. Says so if there is none, and otherwise clears the messages.
    [[nodiscard]] std::vector<RecoveryOptions> variantsToRun(MessageBar& messages) const;
    [[nodiscard]] int seeds() const { return seeds_->value(); }

    /// Shows the settings of these variants, which differ in nothing else.
    void adopt(const std::vector<RecoveryOptions>& variants, int seeds);
    /// The preset whose phase diagram has both success and failure.
    void choosePhases();

signals:
    void changed();
    void runRequested();

private:
    void applyPreset();
    void showOptions(const RecoveryOptions& options);

    QComboBox* preset_;
    QLabel* point_;
    QSpinBox* dimension_;
    QSpinBox* atoms_;
    QSpinBox* sparsity_;
    QSpinBox* signalCount_;
    NumberBox* noise_;
    QDoubleSpinBox* distance_;
    QSpinBox* startSparsity_;
    QSpinBox* iterations_;
    QCheckBox* plain_;
    QCheckBox* replace_;
    QCheckBox* adaptive_;
    QComboBox* truth_;
    QSpinBox* startAtoms_;
    QSpinBox* seed_;
    QSpinBox* seeds_;
    QComboBox* decay_;
};

} // namespace patchlab::ui
