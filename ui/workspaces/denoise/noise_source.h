#pragma once

#include "ui/views/controls.h"
#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

/// Chooses how the noise is known: measured, in a plain area, as a deviation, from a camera's constants or a profile.
class NoiseSource : public QWidget {
    Q_OBJECT

public:
    explicit NoiseSource(const Shell& shell);

    /// What was found, from which a given deviation starts.
    void showFound(const std::optional<Findings>& found, bool measuring);
    /// Lets the user drag a box over one.
    void askForPlainArea() { choose(PlainArea); }
    /// The stored pixels of the plain area; none if the noise is known in another way.
    [[nodiscard]] QRect storedArea() const;
    /// The file of the profile that was loaded last.
    [[nodiscard]] const QString& profilePath() const { return profilePath_; }

signals:
    void told(const QString& text);

private:
    enum Kind { Measured, PlainArea, White, Camera, Profile };

    void choose(int kind);
    void tell(Kind kind);
    void loadProfile(const QString& path);
    void follow();

    Shell shell_;
    QFormLayout* form_;
    QLabel* found_;
    QComboBox* choice_;
    NumberBox* sigma_;
    NumberBox* gain_;
    NumberBox* offset_;
    NumberBox* readNoise_;
    Kind kind_ = Measured;
    std::optional<Region> area_;
    std::optional<NoiseModel> profile_;
    QString profilePath_;
};

} // namespace patchlab::ui
