// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import "./Token.sol";

/// Logs mints, burns and pauses as the real token does. Its owner is the Controller.
contract WbtcToken is Token {
    bool public paused;

    event Mint(address indexed to, uint256 amount);
    event Burn(address indexed burner, uint256 value);
    event Pause();
    event Unpause();

    constructor(address controller) Token("Wrapped BTC", "WBTC", 8, controller) {}

    function mint(address to, uint256 value) public override {
        require(!paused, "paused");
        emit Mint(to, value);
        super.mint(to, value);
    }

    function burn(uint256 value) public override onlyOwner {
        emit Burn(msg.sender, value);
        super.burn(value);
    }

    function setPaused(bool isPaused) external onlyOwner {
        paused = isPaused;
        if (isPaused) emit Pause();
        else emit Unpause();
    }

    function move(address from, address to, uint256 value) internal override returns (bool) {
        require(!paused, "paused");
        return super.move(from, to, value);
    }
}
