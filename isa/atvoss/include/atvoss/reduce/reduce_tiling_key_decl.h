#pragma once

#error "The ATVOSS reduce schedule (ReduceSch) is not simulated"
