#pragma once

namespace patchlab::ui {

/// What the user adds to a picture, to see it undone.
struct AddedDamage {
    double sigma = 0;
    double blur = 0; ///< A Gaussian's deviation in pixels.

    [[nodiscard]] bool any() const { return sigma > 0 || blur > 0; }
    /// Of a run's settings or a lesson's picture.
    [[nodiscard]] static AddedDamage of(const auto& stored) { return {stored.addedSigma, stored.addedBlur}; }

    bool operator==(const AddedDamage&) const = default;
};

} // namespace patchlab::ui
