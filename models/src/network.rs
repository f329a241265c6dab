//! The pure-Rust inference engine, rten.

use std::sync::Arc;

use rten::{Model, ModelOptions, NodeId, OpRegistry, RunOptions, ThreadPool, op_registry};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};

use crate::{Error, Input, Result, Session};

/// A loaded ONNX file, whose weights all its sessions share.
pub struct Network {
    model: Model,
    inputs: Vec<(NodeId, Input)>,
    output: NodeId,
}

impl Network {
    pub fn load(onnx: Vec<u8>) -> Result<Arc<Self>> {
        let model = ModelOptions::with_ops(transformer_operators())
            .prepack_weights(true)
            .load(onnx)
            .map_err(|cause| Error::Load(cause.to_string()))?;
        let input = |id: &NodeId| {
            let name = model.node_info(*id).and_then(|node| node.name());
            Ok((*id, Input::named(name.unwrap_or_default())?))
        };
        let inputs = model.input_ids().iter().map(input).collect::<Result<_>>()?;
        let output = *model.output_ids().first().ok_or(Error::Shape)?;
        Ok(Arc::new(Self { model, inputs, output }))
    }

    pub fn session(self: &Arc<Self>, threads: usize) -> NetworkSession {
        let pool = ThreadPool::with_num_threads(threads).into();
        NetworkSession { network: Arc::clone(self), pool }
    }
}

/// Runs a network on threads of its own.
pub struct NetworkSession {
    network: Arc<Network>,
    pool: Arc<ThreadPool>,
}

impl Session for NetworkSession {
    fn run(&mut self, tokens: &[u32]) -> Result<(Vec<usize>, Vec<f32>)> {
        let Network { model, inputs, output } = &*self.network;
        let inputs = inputs.iter().map(|(id, input)| {
            let values: Vec<i32> = input.values(tokens).map(u32::cast_signed).collect();
            (*id, NdTensor::from_data([1, tokens.len()], values).into())
        });
        let options = RunOptions::default().with_thread_pool(Some(Arc::clone(&self.pool)));
        let [output] = model
            .run_n(inputs.collect(), [*output], Some(options))
            .map_err(|cause| Error::Run(cause.to_string()))?;
        let output = Tensor::<f32>::try_from(output).map_err(|_| Error::Shape)?;
        Ok((output.shape().to_vec(), output.into_data()))
    }
}

/// What exports of text encoders use. The other operators would only add megabytes to the server.
#[rustfmt::skip]
fn transformer_operators() -> OpRegistry {
    op_registry!(
        Abs, Add, And, Cast, Clip, Concat, ConstantOfShape, Cos, CumSum, DequantizeLinear, Div,
        DynamicQuantizeLinear, Equal, Erf, Expand, Flatten, Gather, Gelu, Gemm, Greater,
        GreaterOrEqual, Identity, IsNaN, LayerNormalization, Less, Log, MatMul, MatMulInteger, Min,
        Mul, Neg, Not, Pow, QuantizeLinear, Range, ReduceMean, ReduceSum, Relu, Reshape, Shape,
        Sigmoid, Sin, Slice, Softmax, Split, Sqrt, Squeeze, Sub, Tanh, Transpose, Unsqueeze, Where
    )
}
