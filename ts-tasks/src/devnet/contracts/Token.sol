// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// A plain ERC-20. Its constructor only sets immutables, so that its code can be placed at any address.
contract Token {
    bytes32 private immutable paddedName;
    bytes32 private immutable paddedSymbol;
    uint8 public immutable decimals;
    address public immutable owner;

    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed owner, address indexed spender, uint256 value);

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }

    constructor(string memory name_, string memory symbol_, uint8 decimals_, address owner_) {
        paddedName = bytes32(bytes(name_));
        paddedSymbol = bytes32(bytes(symbol_));
        decimals = decimals_;
        owner = owner_;
    }

    function name() external view returns (string memory) {
        return unpad(paddedName);
    }

    function symbol() external view returns (string memory) {
        return unpad(paddedSymbol);
    }

    function mint(address to, uint256 value) public virtual onlyOwner {
        totalSupply += value;
        balanceOf[to] += value;
        emit Transfer(address(0), to, value);
    }

    function burn(uint256 value) public virtual {
        balanceOf[msg.sender] -= value;
        totalSupply -= value;
        emit Transfer(msg.sender, address(0), value);
    }

    function approve(address spender, uint256 value) external returns (bool) {
        allowance[msg.sender][spender] = value;
        emit Approval(msg.sender, spender, value);
        return true;
    }

    function transfer(address to, uint256 value) external returns (bool) {
        return move(msg.sender, to, value);
    }

    /// As on the real WBTC, a value of 0 needs no allowance, whoever `from` is.
    function transferFrom(address from, address to, uint256 value) external returns (bool) {
        allowance[from][msg.sender] -= value;
        return move(from, to, value);
    }

    function move(address from, address to, uint256 value) internal virtual returns (bool) {
        require(to != address(0), "only a burn goes to the zero address");
        balanceOf[from] -= value;
        balanceOf[to] += value;
        emit Transfer(from, to, value);
        return true;
    }

    function unpad(bytes32 padded) private pure returns (string memory text) {
        for (uint256 i; i < 32 && padded[i] != 0; i++) {
            text = string(abi.encodePacked(text, padded[i]));
        }
    }
}
