// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import "./Uniswap.sol";
import "./WrappedEther.sol";

/// A pool of any version. For V4, `target` is the PoolManager.
struct Pool {
    uint8 version;
    address target;
    PoolKey key;
}

struct Leg {
    Pool pool;
    bool zeroForOne;
}

/// Swaps an exact input on V2, V3 and V4. Ether is held as WETH, and unwrapped only to pay a V4 pool.
abstract contract Swapper {
    uint160 private constant LOWEST_PRICE = 4295128740;
    uint160 private constant HIGHEST_PRICE = 1461446703485210103287273052203988822378723970341;

    WrappedEther internal immutable weth;

    constructor(WrappedEther weth_) {
        weth = weth_;
    }

    receive() external payable {}

    function uniswapV3SwapCallback(int256 amount0, int256 amount1, bytes calldata data) external {
        (Leg memory leg, address payer, Leg[] memory nested) = abi.decode(data, (Leg, address, Leg[]));
        (int256 owed, int256 received) = leg.zeroForOne ? (amount0, -amount1) : (amount1, -amount0);
        swapAlong(nested, uint256(received), address(this));
        pay(tokenIn(leg), payer, msg.sender, uint256(owed));
    }

    /// Makes the PoolManager call in `data`, and settles what it leaves owing either way.
    function unlockCallback(bytes calldata data) external returns (bytes memory) {
        (PoolKey memory key, bytes memory action, address payer, address to) = abi.decode(data, (PoolKey, bytes, address, address));
        (bool success, bytes memory result) = msg.sender.call(action);
        require(success, "the PoolManager refused");
        int256 deltas = abi.decode(result, (int256));
        return abi.encode(settle(key.currency0, deltas >> 128, payer, to) + settle(key.currency1, int128(deltas), payer, to));
    }

    /// `trader` pays the first leg and receives the last.
    function swapAlong(Leg[] memory legs, uint256 amount, address trader) internal {
        for (uint256 i; i < legs.length; i++) {
            address payer = i == 0 ? trader : address(this);
            address to = i == legs.length - 1 ? trader : address(this);
            if (legs[i].pool.version == 2) amount = swapV2(legs[i], amount, payer, to);
            else if (legs[i].pool.version == 3) amount = swapV3(legs[i], amount, payer, to, new Leg[](0));
            else amount = swapV4(legs[i], amount, payer, to);
        }
    }

    /// The output goes through the `nested` legs before the pool is paid.
    function swapV3(Leg memory leg, uint256 amount, address payer, address to, Leg[] memory nested) internal returns (uint256) {
        bytes memory data = abi.encode(leg, payer, nested);
        (int256 amount0, int256 amount1) = V3Pool(leg.pool.target).swap(to, leg.zeroForOne, int256(amount), noLimit(leg), data);
        return uint256(-(leg.zeroForOne ? amount1 : amount0));
    }

    function callV4(Pool memory pool, bytes memory action, address payer, address to) internal returns (uint256 received) {
        return abi.decode(PoolManager(pool.target).unlock(abi.encode(pool.key, action, payer, to)), (uint256));
    }

    function pay(address token, address payer, address to, uint256 amount) internal {
        if (payer == to) return;
        if (payer == address(this)) Token(token).transfer(to, amount);
        else Token(token).transferFrom(payer, to, amount);
    }

    function tokenIn(Leg memory leg) internal view returns (address) {
        address currency = leg.zeroForOne ? leg.pool.key.currency0 : leg.pool.key.currency1;
        return currency == address(0) ? address(weth) : currency;
    }

    function swapV2(Leg memory leg, uint256 amount, address payer, address to) private returns (uint256 out) {
        V2Pair pair = V2Pair(leg.pool.target);
        (uint256 reserveIn, uint256 reserveOut,) = pair.getReserves();
        if (!leg.zeroForOne) (reserveIn, reserveOut) = (reserveOut, reserveIn);
        out = amount * 997 * reserveOut / (reserveIn * 1000 + amount * 997);
        pay(tokenIn(leg), payer, address(pair), amount);
        pair.swap(leg.zeroForOne ? 0 : out, leg.zeroForOne ? out : 0, to, "");
    }

    function swapV4(Leg memory leg, uint256 amount, address payer, address to) private returns (uint256) {
        SwapParams memory params = SwapParams(leg.zeroForOne, -int256(amount), noLimit(leg));
        return callV4(leg.pool, abi.encodeCall(PoolManager.swap, (leg.pool.key, params, "")), payer, to);
    }

    function settle(address currency, int256 delta, address payer, address to) private returns (uint256 received) {
        PoolManager manager = PoolManager(msg.sender);
        uint256 amount = uint256(delta < 0 ? -delta : delta);
        if (delta > 0) {
            manager.take(currency, currency == address(0) ? address(this) : to, amount);
            if (currency == address(0)) {
                weth.deposit{value: amount}();
                pay(address(weth), address(this), to, amount);
            }
            return amount;
        }
        if (currency == address(0)) {
            pay(address(weth), payer, address(this), amount);
            weth.withdraw(amount);
            manager.settle{value: amount}();
        } else {
            manager.sync(currency);
            pay(currency, payer, address(manager), amount);
            manager.settle();
        }
    }

    function noLimit(Leg memory leg) private pure returns (uint160) {
        return leg.zeroForOne ? LOWEST_PRICE : HIGHEST_PRICE;
    }
}
