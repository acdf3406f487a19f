// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import "./Swapper.sol";

/// Trades and adds liquidity with its caller's tokens, so a pool sees the router as sender and never the signer.
contract Router is Swapper {
    constructor(WrappedEther weth_) Swapper(weth_) {}

    function swap(Leg[] memory legs, uint256 amount) external {
        swapAlong(legs, amount, msg.sender);
    }

    function addReserves(Pool memory pool, uint256 amount0, uint256 amount1) external {
        pay(pool.key.currency0, msg.sender, pool.target, amount0);
        pay(pool.key.currency1, msg.sender, pool.target, amount1);
        V2Pair(pool.target).mint(msg.sender);
    }

    function addPosition(Pool memory pool, int24 lower, int24 upper, uint128 liquidity) external {
        if (pool.version == 3) {
            V3Pool(pool.target).mint(msg.sender, lower, upper, liquidity, abi.encode(pool.key, msg.sender));
        } else {
            LiquidityParams memory params = LiquidityParams(lower, upper, int128(liquidity), 0);
            callV4(pool, abi.encodeCall(PoolManager.modifyLiquidity, (pool.key, params, "")), msg.sender, msg.sender);
        }
    }

    function uniswapV3MintCallback(uint256 amount0, uint256 amount1, bytes calldata data) external {
        (PoolKey memory key, address payer) = abi.decode(data, (PoolKey, address));
        pay(key.currency0, payer, msg.sender, amount0);
        pay(key.currency1, payer, msg.sender, amount1);
    }
}
