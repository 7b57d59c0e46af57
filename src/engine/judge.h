#pragma once

#include "jobs.h"
#include "unit.h"

namespace rolecall {

/// Runs the rules on a unit whose roles are formed, and keeps in the job what concerns it. With
/// `visit`, hands over the analysis instead.
void judge(const Unit& unit, Job& job, const CheckOptions& options, const UnitVisitor* visit);

}  // namespace rolecall
