#pragma once

#error "the Tensor API is for the cube core, which is not simulated"
