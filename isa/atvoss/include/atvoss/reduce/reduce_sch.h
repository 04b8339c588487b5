// Some elementwise operators include this without using it, so only the use is refused.
#pragma once

#define ReduceSch _Pragma("GCC error \"The ATVOSS reduce schedule (ReduceSch) is not simulated\"")
