//! CPU detection and dispatch. Every kernel is written once, generic over `fearless_simd::Simd`,
//! and entered through [`dispatch!`].

use std::fmt;
use std::str::FromStr;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use crate::model::fail;
use crate::{Error, Result};

/// An instruction set that the kernels are compiled for. One is picked at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Portable code, for any CPU.
    Scalar,
    /// x86 with AVX2, FMA and BMI2.
    Avx2,
    /// x86 with the AVX-512 of Ice Lake, Zen 4 or later.
    Avx512,
    /// 64-bit Arm.
    Neon,
    /// WebAssembly's SIMD. A module cannot ask for it at run time, so it must be built with
    /// `-C target-feature=+simd128`.
    Simd128,
}

impl Backend {
    pub(crate) const ALL: [Self; 5] =
        [Self::Avx512, Self::Avx2, Self::Neon, Self::Simd128, Self::Scalar];

    /// The backends that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&backend| Cpu::detect(backend).is_some())
    }

    /// The fastest backend that this CPU can run.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Scalar)
    }

    /// The name of each backend, whether or not this CPU has it.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.into_iter().map(Self::name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::model::choose("backend", name, &Self::ALL.map(|backend| (backend.name(), backend)))
    }
}

/// A backend, with the token that proves this CPU can run it.
///
/// The web page is built with `--cfg douse_no_scalar`, since it cannot start without SIMD, and a second
/// copy of every kernel would add 300 KiB and take it past its limit.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cpu {
    #[cfg(not(douse_no_scalar))]
    Scalar(fearless_simd::Fallback),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(fearless_simd::WasmSimd128),
}

impl Cpu {
    fn detect(backend: Backend) -> Option<Self> {
        match backend {
            #[cfg(not(douse_no_scalar))]
            Backend::Scalar => Some(Self::Scalar(fearless_simd::Fallback::new())),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Backend::Avx2 => fearless_simd::Level::new().as_avx2().map(Self::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Backend::Avx512 => fearless_simd::Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon => fearless_simd::Level::new().as_neon().map(Self::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Backend::Simd128 => fearless_simd::Level::new().as_wasm_simd128().map(Self::Simd128),
            _ => None,
        }
    }

    pub(crate) fn new(backend: Backend) -> Result<Self> {
        let Some(cpu) = Self::detect(backend) else {
            let names: Vec<_> = Backend::available().map(Backend::name).collect();
            fail!(Unsupported, "this CPU lacks the {backend} backend; it has {}", names.join(", "));
        };
        Ok(cpu)
    }

    pub(crate) fn best() -> Self {
        Self::detect(Backend::best()).expect("the best backend is an available one")
    }

    pub(crate) fn is_scalar(self) -> bool {
        #[cfg(not(douse_no_scalar))]
        return matches!(self, Self::Scalar(_));
        #[cfg(douse_no_scalar)]
        false
    }
}

/// Evaluates `$kernel` with `$simd` bound to the token of `$cpu`, compiled for that backend.
///
/// Whatever the kernel calls must be `#[inline(always)]`, closures too, or it is compiled for the
/// baseline CPU and each vector operation in it becomes a call.
///
/// This does what `Simd::vectorize` does, but in a function that is declared where it is used. A profiler
/// then calls a kernel `Lights::batch::avx2`, and not `vectorize_avx2` like all the others.
macro_rules! dispatch {
    ($cpu:expr, $simd:pat => $kernel:expr) => {
        match $cpu {
            #[cfg(not(douse_no_scalar))]
            $crate::simd::Cpu::Scalar(token) => dispatch!(@ scalar, token, $simd, $kernel),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Cpu::Avx2(token) => dispatch!(@ avx2, token, $simd, $kernel,
                "avx2,bmi1,bmi2,cmpxchg16b,f16c,fma,fxsr,lzcnt,movbe,popcnt,xsave"),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Cpu::Avx512(token) => dispatch!(@ avx512, token, $simd, $kernel,
                "adx,aes,avx512bitalg,avx512bw,avx512cd,avx512dq,avx512f,avx512ifma,avx512vbmi,avx512vbmi2,\
                 avx512vl,avx512vnni,avx512vpopcntdq,bmi1,bmi2,cmpxchg16b,fma,fxsr,gfni,lzcnt,movbe,pclmulqdq,\
                 popcnt,rdrand,rdseed,sha,vaes,vpclmulqdq,xsave,xsavec,xsaveopt,xsaves"),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Cpu::Neon(token) => dispatch!(@ neon, token, $simd, $kernel, "neon"),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::simd::Cpu::Simd128(token) => dispatch!(@ simd128, token, $simd, $kernel),
        }
    };
    (@ $name:ident, $token:ident, $simd:pat, $kernel:expr $(, $features:literal)?) => {{
        #[inline]
        $(#[target_feature(enable = $features)])?
        fn $name<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        let kernel = $crate::simd::once(
            #[inline(always)]
            || {
                let $simd = $token;
                $kernel
            },
        );
        // SAFETY: the token proves that this CPU has these features. They are those of its own `vectorize`.
        #[allow(unsafe_code, unused_unsafe, reason = "only `unsafe` can enter a function for another CPU")]
        let result = unsafe { $name(kernel) };
        result
    }};
}
pub(crate) use dispatch;

/// Lets a closure take what it captures, and return borrows of it.
#[inline(always)]
pub(crate) fn once<R, F: FnOnce() -> R>(kernel: F) -> F {
    kernel
}

/// Looks up every byte, each below 16, in a table.
#[inline(always)]
pub(crate) fn lookup<S: Simd>(simd: S, table: &[u8; 16], nibbles: u8x64<S>) -> u8x64<S> {
    /// Portable code has no shuffle, and 64 loads unrolled at every use take minutes to compile.
    #[inline(never)]
    fn bytewise(table: &[u8; 16], nibbles: &[u8]) -> [u8; 64] {
        let nibbles = &nibbles[..64];
        std::array::from_fn(|lane| table[usize::from(nibbles[lane] & 15)])
    }

    if simd.level().is_fallback() {
        return u8x64::from_slice(simd, &bytewise(table, nibbles.as_slice()));
    }
    u8x64::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(nibbles)
}
